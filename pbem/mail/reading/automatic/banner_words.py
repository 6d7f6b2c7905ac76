"""The vocabulary of what gateways, virus scanners and mailing lists add to a mail.

English, German, French, Spanish, Portuguese, Italian, Dutch, Swedish and Russian share the lists. A `*` stands for
any ending.
"""

import re
from functools import lru_cache
from typing import NamedTuple

# Rare in what people write about a game.
_STRONG = """
addressee* antivirus* attorney* authenticat* clamav anti-virus avast avg barracuda caution* confidenti* credential*
cyber* disclaim* disclos* disseminat* external* helpdesk impersonat* inky legally liabilit* liable mailing mailscanner
malicious malware messagelabs mimecast organisation* organization* phish* privileged prohibited proofpoint proprietary
quarantin* recipient* retransmi* scanned scanning sender* sophos spam* spoof* suspicious symantec unauthori* unlawful*
unsubscribing unsubscribed unsolicited untrusted unverified virus* absender* adressat* empfänger* extern* außerhalb
ausserhalb irrtümlich* unbefugt* vertraulich* viren* verdächtig* destinataire* expéditeur* extérieur* divulg* interdit*
désabonn* désinscri* destinatari* destinatário* remitente* remetente* confidencia* organizaci* organizaç* prohibid*
proibid* precaución mittente* estern* riservat* organizzazione vietat* confidenzial* afzender* geadresseerde*
vertrouwelijk* organisatie* avsändare* konfidentiell* mottagare* отправител* получател* конфиденциальн* внешн* вирус*
организаци*
"""
_WEAK = """
accept* account* address* advis* alert* archiv* attach* attention authori* aware believed beware binding browser care
colleague* detail* doubt inside internal* material* staff suspicion threat* visit careful* carefully checked clean
click* communicat* company computer* contact* contain* content* contract* copies copy* corporat* corrupt* courtesy
damage* dangerous delet* destroy* detected distribut* domain* download* e-mail* electronic* email* employe* entity
environment* error* expect* file files filter* forbidden forward* fraud* gateway group* guarantee* identity immediately
important individual* inform* infect* institution* intended intercept* internet known law laws learn legal legitimate
link links list mail mailbox mails manager message* mistake monitor* named network notice* notif* office open opening
opinion* originat* outside password* permission person* policy print* privacy private protected protecting receiv*
recogni* regist* relian* reply replying report* represent* reproduc* respond* responsib* review* safe safety scam* scan
secur* sensitive sent server* software solely source* strictly subscri* subject suspect* system* think transmi* trust*
university unexpected* unknown unsubscribe verif* views vigilan* warn* warrant* achtung anhang anhäng* anlagen enthält
erhalten geprüft geschützt* gestattet hinweis inhalt* kennen klick* kopier* lösch* nachricht* öffnen rechtlich* sicher*
stammt unternehmen* vernicht* vertrau* vorsicht* warnung weitergabe avertissement cliqu* connaiss* contenu courriel*
détrui* diffus* entreprise erreur jointe* lien liens ouvr* pièce* provient prudence reçu supprim* sûr abra adjunt*
archivo* aviso atención clic conozca contenido correo cuidado elimin* elimín* empresa enlace* fuera mensaje* origin*
proviene recib* segur* anexo* apag* atenção conteúdo engano fora mensage* receb* allegat* aprire attenzione azienda*
cancell* clicc* contenut* messaggi* ricevut* sicur* bericht* bestemd bijlage* buiten inhoud klik* ontvangen veilig*
vertrouw* verwijder* waarschuwing bilag* innehåll* länk* meddelande* mejl* e-post* utanför varning öppna внимание
вложени* открывайте переходите письм* сообщени* ссылк* удалит*
"""
_GLUE = """
a about all also an and any anyone are as at be because been before but by came can cannot come comes could did do does
don't ever for from get has have here how however if in into is it its it's may more must never no nor not note of
often on only or other our please should so such sure than that the their them then there therefore these they this
those to under unless us use used using once give keep need new really send service share someone thank treat whether
while found appear appears cause caused causes held made make seem was we were what when which who why will with
without you your you're you've yours take exercise stay aus bitte das dem den der des die diese dieser ein eine einem
einer für ist mit nicht oder sie und von wenn zu auf keine à au aux ce cet cette d de du en est et l la le les ne ou
par pas pour que ses si sur un une vous votre al con del e el ha es este esta las lo los o para por se su y não os da
em um uma che di i il non per questa questo è dit deze een het komt niet op te u uw van voor att av det detta från inte
och på в и или из на не от по это
"""
# A line of nothing but these is a banner's heading.
HEADING = re.compile(
    r"(?i)\W*(?:(?:caution|warning|attention|alert|notice|disclaimer|external|ext|important|confidential(?:ity)?|legal"
    r"|security|privacy|e-?mail|achtung|vorsicht|hinweis|extern[eo]?|avertissement|aviso|atención|atenção|attenzione"
    r"|let op|varning|внимание|someone new|be careful|be aware|stop\W+think|this message needs your attention"
    r"|cgbannerindicator)\b\W*){1,4}"
)
# Each of these counts as two strong words.
PHRASES = re.compile(
    r"\b(?:(?:don't|do not) often get e?mail|learn why this is important|not previously corresponded"
    r"|never replied to this|first (?:time you|e?mail (?:you|from this))|think before (?:you )?(?:click|print)"
    r"|consider the environment|(?:receiv\w+|got|getting) this (?:e-?mail|message|mail) because you"
    r"|report (?:suspicious|spam|phish)|registered (?:in (?:england|scotland)|office|number|charity)|virus-free"
    r"|(?:mail|security) gateway|(?:share|give out|disclose|provide) your (?:password|credentials)"
    r"|(?:not|never) (?:an? |from an? )?(?:\w+ ){1,2}e-?mail (?:account|address)|non[- ](?:\w+ ){1,2}e-?mail"
    r"|(?:views|opinions) (?:or opinions )?(?:expressed|presented)|authori[sz]ed and regulated|all rights reserved"
    r"|(?:for the|for) (?:sole |exclusive )?use of the (?:individual|person)|to unsubscribe|mailing list(?: --|$)"
    r"|(?:click\w*|follow\w*|open\w*) (?:on )?(?:any |the )?(?:links?|attachments?),? (?:or|and)"
    r"|erhalten nicht (?:oft|häufig)|ne recevez pas souvent|no suele recibir|non ricevi spesso|não costuma receber"
    r"|ontvangt niet vaak|får inte ofta|sitz der gesellschaft|amtsgericht)|[本此]邮件.{0,30}(?:保密|外部)|外部邮件"
    r"|请您?立即.{0,12}通知发件人|(?:社外|外部)から.{0,12}メール|メール.{0,30}機密"
)
# These count as one.
HALF_PHRASES = re.compile(
    r"\b(?:click here|(?:may|we) monitor|non-\w+ (?:address|account|domain)"
    r"|(?:from|originat\w+|sent) outside|outside (?:of )?(?:the|y?our|this) (?:\w+ )?(?:compan|firm|network"
    r"|univers|institut|school|college|district|agency|business|council|trust|domain|system)|in error"
    r"|links? (?:or|and) (?:\w+ )?(?:attach|file)|someone outside|is outside|outside (?:source|address|party)"
    r"|(?:do not|don't) (?:open|print)(?! the )|(?:do not|don't|never) click|van buiten|fuera de|fora d[ao])"
)
# No sentence ends like this.
DANGLING = re.compile(
    r"(?i)(?:,|\b(?:an?|the|this|any|y?our|its|their|and|n?or|of|to|by|for|from|with|at|as|is|are|be|been|has|have"
    r"|may|you|(?:you|and) do(?: not)?|if|unless|which|outside|und|oder|de[mnrs]?|die|von|et|ou|les?|l[ao]s?|y|o|e"
    r"|por|para|di|il|het|van))$"
)
# This counts as a weak word, but makes a sentence tell as a strong one does.
THIS_MAIL = re.compile(
    r"\b(?:this (?:e-?mail|mail|message|communication|transmission)"
    r"|diese (?:e-?mail|nachricht)|ce (?:message|courriel))"
)
# Each of these takes away as much as a strong word gives.
OF_PLAY = re.compile(r"\b(?:orders|turn|moves?|game|play(?:ed)?|deadline|referee|attack)\b")
# No gateway says "I", names a square or takes a mail back.
PERSONAL = re.compile(
    r"^\W*(?:p\.?s|(?:please )?(?:ignore|disregard|scrap|cancel))\b|(?-i:\bI\b)|\bi (?:am|will|was|have|think|want)\b"
    r"|\b(?:i'(?:m|ll|d|ve)|my|me|sorry|oops|actually|instead|yet|ich|mein\w*|je|(?:these|those|that|last|the) orders?"
    r"|(?:last|previous|earlier) (?:e?mail|message)|attached (?:file|one|list)|(?-i:[a-z])\d\d?"
    r"|(?:was|got) sent (?:in error|by mistake|by accident|too))\b",
    re.I,
)
EXCLAMATION = re.compile(r"(?i)\W*(?:stop|hold(?: on| it)?|wait|pause|heads up|(?:look|watch) out)\W*")


class Word(NamedTuple):
    # 2 for a strong word and 1 for a weak one.
    weight: int
    known: bool


_WEIGHTS = {word: weight for weight, words in enumerate((_GLUE, _WEAK, _STRONG)) for word in words.split()}


@lru_cache(maxsize=10_000)
def look_up(word: str) -> Word:
    forms = [word, *(f"{word[:length]}*" for length in range(min(len(word), 16), 3, -1))]
    weight = next((_WEIGHTS[form] for form in forms if form in _WEIGHTS), None)
    return Word(weight or 0, weight is not None)
