"""The words of small talk, and those that may bear on the orders near them. doubts/ weighs them."""

from functools import cache

from pbem.engine.parsing.english import GREETING, SIGN_OFF, phrases
from pbem.engine.parsing.scope import Lexicon, Sense

_PERIOD = "week/weekend/morning/afternoon/evening/month/year/time/game"
_IT = "it/this/that"
_DISMAY = "oh no | uh oh | silly/stupid me | d'oh | doh"
CLASSES = {
    # Whole phrases that are harmless, whatever their words would be apart.
    "phrase": f"""{GREETING} | {SIGN_OFF} | sorry/apologies for/about [the/my] | sorry/apologies i'm/it's/to
        | sorry this/it is/took/was | sorry these are | the wait/delay | keep/kept you waiting | to be honest
        | [i think] it's/its time | not [too/really/quite] sure what i'm/i doing [yet] | i want it/that/him/them back
        | no idea what/how/why | go easy [on me] | so far | [i] want/wanna [to] see what/how | let me see what/how
        | mean to | the only | shaken/ready/broken or not | while they/he/she/it/i [still] can | no point them/him/it
        | double my | nothing more to do | [only/just] one [small/little] change/tweak
        | please be/bear/excuse/forgive/go | third time lucky | now or never | nothing for it
        | isn't/aren't/wasn't it/i/they/we/he/she | at least | as they/you say | no one else moves | please me
        | orders/turn [are/is] attached | see [the] file/attachment | see attached | hard to say
        | play well/nice/fair/safe | i think it's now or never | see what/how it/that is | better get moving/going
        | let battle commence | bear with me | nobody else moves | fair enough | first time playing
        | can't/cannot wait | can't/cannot believe [{_IT}] | no worries/problem/rush/hurry/mercy/pressure/fear/regrets
        | no hard feelings | no offence/offense | not bad | not fair | not again | why not | not impressed/happy
        | this {_PERIOD} | last week/weekend/month/year | last night | all day/week/night/weekend | these days
        | quick/short/easy/big/quiet one | nice/good/tough/tricky/close/simple one | one more time | it's/its been
        | it has been | it was | it's/its a | that/this was | that's/thats a | that hurt/hurts/stung/stings
        | that's/thats not fair/nice/good/cricket | bring it [on] | here goes [nothing] | here we/i go/come [again]
        | off we go | let's/lets go/roll/play/begin | let's/lets do this/it | let's/lets see [how/what/if/where] [{_IT}]
        [goes/works/happens] | go team | come on | we'll/we see [how] [{_IT}] [goes] | see how {_IT} goes | game on
        | take that | have at you/thee | do your worst | hope/hopefully [that] {_IT} works/is/was/helps/makes
        | hope that's/thats/it's | fingers crossed | wish me luck | hope/trust [that] all is/goes
        | hope i've/i got/did/have {_IT} right | hope i'm/i doing/did {_IT} right | hope {_IT} finds you
        | see/talk/speak/catch/chat [to] [you/ya/u] later/soon/tomorrow/then | until next time
        | see you/ya [next] turn/time/week/round | till next time | more soon/later/tomorrow | better late than never
        | how are/is you/things/life [doing] | how's/hows it/things/life [going] | how was your | what's/whats up
        | [i] don't/didn't like [the look of] [{_IT}] | didn't/never see/saw {_IT} coming | didn't expect [{_IT}]
        | not much | never played | new to this | first time/game/go/try | my first | getting the hang of [{_IT}]
        | no idea what i'm/i doing [yet] | love/loving/enjoying/enjoy [{_IT}] | like this game
        | this is fun/great/tense/hard | sent from/with/via/using my | sent from/with/via/using | get outlook for
        | excuse [any] [my] typos | back at you | i'm/im back | back from/home | welcome back
        | get/getting back to you | oh well | ah well | oh dear | go on | well played/done
        | nice/good/bold/clever/great/sneaky/cheeky move/moves/try/shot/play/game | watch out | look out | take care
        | no time | got to/ta go/run/dash | gotta go/run/dash | must dash/run/go/fly | after all | at last | at work
        | from work | all right | all good | all well | that's/thats life | so be it | tally ho
        | that should do/help/hurt/teach/slow/keep/hold | that'll teach/show | that will teach/show | too bad | me too
        | you too | same to you | happy new year | it begins | here/there it is/comes/goes | if you can/dare
        | about time | if that's/thats ok/okay/alright/allowed | if that is ok/okay/alright/allowed | as always/ever
        | once again/more | for once | on my phone | on the train/bus/go/road | onward | onwards | forward
        | to victory/battle/war/arms | keep/keeping it simple/short/brief | nothing fancy/clever/exciting/special
        | let me know if | going well | looking forward to it/this/that/the/your/hearing/seeing/playing/our
        | makes sense | make sense | big turn this | what a | may the best | do better | can't/couldn't resist
        | long time no see | worth a try/shot/go | go go go | what/thing/time to do | you/letter suggested/suggests
        | [be] back/write [again] soon/shortly | turns up | not much to do/say/report/see [this/here]
        [turn/round/go/time] | go/going for it | play/playing it safe | not looking/going [too/so/very] great/good/well
        [is it] | before i commit [to anything] | sorry not sorry | death or glory | do or die | all or nothing
        | is/are/'s/they're/i'm only | only has/have/got | i like the sound of [a/an/the]
        | same as before/last/usual [turn/time/round] | [still] building up | i'm afraid
        | [it] won't be pretty/easy/fun | i'll/we'll need them/it/those [soon/later] | get off my | that's for [my]
        | is/was/got/looks/getting/'s rather | last stand | hope the move went/goes | it only | two can play [at]
        | can't say no | i'm/we're running out of | i'm nosy/curious | not much choice | only one card/option
        | thanks for the reminder | this isn't going [too/very] well [, is it] | nothing personal
        | sorry/apologies for the [long] wait | i want my town/city/village/ford/hill back | sleep well/tight
        | get some sleep/rest | be gentle/kind/nice | lets gooo | let's gooo | better dice/luck/rolls/cards
        | otherwise nothing [else] [this] [time/turn]""",
    # One of these shows a sentence to be sociable.
    "social": f"""sorry apologies apology delay late slow busy hectic mad crazy manic swamped rushed rush hurry quick
        thanks thank hope hoping hopefully wish luck lucky unlucky fun enjoy enjoyed enjoying love lovely loved nice
        great good brilliant excellent splendid wonderful cool awesome neat sweet fantastic marvellous jolly fine glad
        happy pleased excited exciting interesting tense tricky tough hard easy clever cunning sneaky cheeky bold brave
        nasty scary scared worried worrying nervous annoying irritating pain painful ouch ow oof argh ugh yikes eek ooh
        oh wow ugh meh welp whew legend classic gah grr wow whoa phew yay hooray hurrah huzzah woohoo woo lol lmao haha
        hahaha hehe heh ha omg hmm hm um oh ah aha blimey crikey gosh goodness damn darn dang drat rats bother curses
        alas rude mean cruel brutal harsh evil poor terrible awful horrible dreadful rubbish grim ugly menace nuisance
        trouble deserved shame pity typical revenge payback vengeance glory victory doom doomed beware tremble mercy war
        showtime rip gg brb btw fyi you your you're you've you'll yours u ur mate friend buddy pal weather rain raining
        rainy snow snowing sunny cold hot freezing holiday holidays vacation trip travelling traveling flight train bus
        airport commute office work meeting meetings shift boss school exam exams class homework kids children baby
        daughter son wife husband partner family mum mom dad grandma grandkids dog cat dinner lunch breakfast coffee tea
        beer wine bed sleep tired ill sick flu dentist doctor birthday christmas weekend week day night morning evening
        phone typing driving walking garden life beginner newbie learning rusty invitation invite letter report game
        match dice rolls rolled economy money rich broke steady simple quiet calm peaceful aggressive defensive careful
        cautious time finally right okay ok alright well here ready fast strong weak huge big close dangerous ominous
        promising gentlemen lads boys troops men chaps everyone yes yeah yep indeed understood noted welcome congrats
        congratulations bravo touche fair gutted impressive impressed surprise surprised enough dead meat toast
        curious hell | {_DISMAY}""",
    # Above the orders it is about the news, and below one it may be about that order.
    "dismay": f"| {_DISMAY}",
    "footer": """recipient recipients confidential confidentiality privileged unsubscribe disclaimer addressee virus
        viruses disclose automated paperless liability registered printing sender phishing attachments""",
    # These take back or change what stands above.
    "correction": """actually wait oops whoops oopsie scratch scrap scrub strike ignore ignored cancel cancelled
        canceled disregard forget undo revert retract withdraw withdrawn rescind void delete remove omit skip drop nix
        belay bin instead rather meant correction correct corrected typo mistake mistaken error wrong accident
        accidentally change changed amend edit replace swap switch reverse reversed opposite kidding joking joke jk
        psych sike bluff bluffing lie sarcasm nevermind nvm abort stop halt reconsider reconsidered rethink regret
        prefer better choice except minus without apart besides twice double halve half stet dud bogus fake nonsense
        gibberish | i mean | never mind | my bad | second thought/thoughts | on reflection | hang/hold on/off/up
        | make it/that | take/taking it/that/this/those/them back | take back | taking back | other way
        | leave it/that/them out/off | come to think | then again | changed/change my mind | cross out | crossed out
        | one/either/neither of those/these/them | the first/second/last/former/latter one/will/is | better off
        | that last one | is/are enough/plenty | drawing board | edit : | as you were | should be/read/say | or not
        | strike that/this""",
    # These make what is near them something less than an order for now.
    "deferral": """draft drafts hypothetical hypothetically theory theoretically suppose supposing pretend imagine
        example examples sample idea ideas option options alternative alternatives alternatively possibility
        possibilities tentative tentatively provisional provisionally pencil pencilled preview test testing practice
        rehearsal simulate simulation brainstorm brainstorming musing musings wondering wonder considering consider
        considered pondering mulling debating toying undecided unsure rejected discarded abandoned backup fallback
        contingency reminder memo notes note todo wishlist someday eventually future postpone defer suggest suggests
        suggested suggestion suggestions advice advised advises recommend recommends recommended hint legal illegal
        allowed valid confirm confirmation approval pending reference record copy copied pasted quote quoting previous
        previously earlier forwarded unofficial maybe perhaps possibly | tempted to | old orders | original message
        | oh sure | yeah right | as if | wanted to | dreamt | dreamed | move/moves/turn/turns ahead | separately
        | thinking of/about/aloud/out | still thinking | think about | think it over/through | plan a/b/c | dry run
        | what if | not sure | other game | sleep on it | to follow | for later | sit on | on hold | on ice
        | give me a day/minute/moment/while/bit | not convinced | need to think | with/in hindsight | too late now
        | best/better/wise/worth to | a tip | worked/planned/figured out
        | i'll choose/decide/pick mine/later/after/tomorrow/tonight | real orders/turn/ones/move
        | already sent/did/done/played | to do | the bot | the computer | rough/first sketch/draft/version | jotting
        | for myself | have a think | proper/real/finished/final version/article/thing | taking stock | dared
        | looking forward to | too early/soon | some other day/time/turn | these/those r | nxt
        | will/to come later/tomorrow | coming at/after/later/tomorrow/tonight | last turn's""",
    # These do so only along with a pointer, or with something of the game.
    "negation": """not no never don't dont doesn't doesnt didn't didnt won't wont can't cant cannot shouldn't shouldnt
        wouldn't wouldnt couldn't isn't isnt aren't arent wasn't haven't mustn't needn't nope nah neither nor none
        nothing nobody avoid refuse nein non nicht pas nyet""",
    "condition": """if unless provided providing assuming depending depends otherwise else or either only whether once
        until till til when whenever whichever after before first | in case | as long/soon as | subject to""",
    "modal": """might would could should may probably thinking think thought guess plan plans planning planned i'd
        almost""",
    "time": """later tomorrow tmrw tmr tonight yet soon yesterday monday tuesday wednesday thursday friday saturday
        sunday | next/last/following/another turn/round/go/time/week | last game | next move
        | next few | final turn/round/move | in a turn/round/while | turns
        | rounds | save | saving""",
    "report": """said says say told tells tell wrote writes typed asked asks reckons thinks wants according claims
        apparently | i notice | always goes/plays/does/opens/picks/takes/starts/moves""",
    # These may point at the orders.
    "pointer": """that this these those it it's its them they one ones all everything anything same last second third
        both rest other others latter former which any each lot bit part stuff too again""",
    "orders": """order orders line lines above below following follows move moves instruction instructions command
        commands list mail email ending finish step steps item items""",
    "copula": """is are was were looks look looked seems seem seemed feels sounds been being am i'm 's they're got had
        did has have getting""",
}
# A line of these words alone introduces the orders.
HEADING = """rest here here's heres 's are is my our the for this of as follows follow below please find orders order
    moves move turn round go instructions commands plan list today now so ok okay right well anyway then and i will do
    we i'll would like to what want following things in sequence real actual final new set up setup deployment changes
    change few a two three four five couple some just small one only cities city army armies units troops economy
    production military scouts scouting movement magic spells combat attacks shooting left centre center flank wing
    infantry cavalry missile missiles workers opening next first second third finally general others game it goes
    mine"""
_LEGAL = frozenset(CLASSES["footer"].split())
_FORMAL = frozenset(
    """email mail message communication notify intended error contents information scanned checked free environment
    company charity ltd limited office england wales vat antivirus click prohibited think""".split()  # noqa: SIM905
)
# No player has a use for these.
_ONLY_LEGAL = frozenset(phrases("paperless | disclaimer | addressee"))
_PERSONAL = frozenset(phrases("i | i'm | i'll | i've | i'd | my | play | draft | don't"))
_HEDGES = frozenset(
    phrases("""partly | mostly | shortly | presently | subsequently | previously | apparently
    | seemingly | jokingly | recently | lastly | temporarily | differently | separately | secretly""")
)
_NO_ADJECTIVES = frozenset(
    phrases("""next | nearest | closest | with | from | into | onto | near | toward | towards
    | using | against | beside | behind | through | then | over | under | past | along | across | around | upon | than
    | while | attack | attacks""")
)


def _listed(words: str) -> list[str]:
    """Single words, and then phrases."""
    first, _, others = words.partition("|")
    return [*first.split(), *phrases(others)]


@cache
def lexicon() -> Lexicon:
    found = Lexicon()
    for kind, words in CLASSES.items():
        found.add(phrases(words) if kind == "phrase" else _listed(words), Sense(kind))
    return found


def may_describe(word: str) -> bool:
    """Whether it may stand before a name and change nothing, as "wounded" does where there is one Archer."""
    kinds = {sense.kind for sense in lexicon().phrases.get(word, ())}
    return word.isalpha() and len(word) > 3 and kinds <= {"social"} and word not in _NO_ADJECTIVES


def may_govern(word: str) -> bool:
    kinds = {sense.kind for sense in lexicon().phrases.get(word, ())}
    return bool(kinds - {"phrase", "social", "pointer", "orders"})


def is_manner(word: str) -> bool:
    """Whether it is an adverb such as "gleefully", which says how and not whether."""
    return (
        word.endswith(("fully", "ously", "ingly", "ively", "ily", "tly")) and word not in _HEDGES and may_describe(word)
    )


def is_legal(word: str) -> bool:
    """Whether it is a word of the notices that firms add to their mail."""
    return word in _LEGAL


def is_notice(words: set[str], *, is_below: bool) -> bool:
    """One such word is not enough, since a player may be off with a virus. Above the orders, nor are two."""
    is_formal = len(words & (_LEGAL | _FORMAL)) > 2 - is_below or not words.isdisjoint(_ONLY_LEGAL)
    return is_formal and words.isdisjoint(_PERSONAL)


def is_small_talk(phrase: str) -> bool:
    """Whether people say this in passing, so that a card of that name may not be meant."""
    return phrase in lexicon().phrases
