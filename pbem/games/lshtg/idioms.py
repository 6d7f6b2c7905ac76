"""Everyday wordings, each a pattern and the order that it stands for."""

from pbem.games.lshtg.words import LABEL, NOTHING, SQUARE

# Verbs whose units are safest at the end, and those that take their units or city first.
WITH = "work|mine|farm|dig|attack|shoot|capture|assault|besiege|raze|bombard|cast|use"
FIRST = "move|go|march|walk|fly|enter|build|train|produce|recruit|queue|buy|rally|stance|target|shield|plan|learn"
SPELLS = "blast|scry|heal|mend|unkill|raise|fireball|teleport"
_MAKING = "(?:mak|build|train|produc|recruit)ing"
_ARMY = rf"(?:the )?(?:army )?({LABEL})"
_RETREATS = "(?:retreats?|withdraws?|(?:fall|pull|head|come)s? back)"
_MARCHES = f"(?:advances?|returns?|heads?|{_RETREATS})"
# Other words for a verb, after its subject.
AFTER_SUBJECT = {
    "makes?(?= .*golem)|summons?|crafts?": "cast",
    "makes?": "build",
    f"{_MARCHES}(?= home$| [0-9]| \\w+ [0-9])": "go",
    "storms?|conquers?": "capture",
}
_ABILITY = f"(?!(?:{NOTHING})$)(.+)"
# Other words for a verb. They are no verbs themselves, since chat opens with them too.
_SYNONYMS = {
    "make|create|hire": "build",
    "return|retreat|withdraw|bring|advance|pull(?: back)?": "move",
    "take|storm|conquer|siege|lay siege to": "capture",
    "fire (?:at|on)|fight": "attack",
    "restore": "work",
    "settle": "found",
    "research": "unlock",
    "craft|summon": "cast",
    "mount": "load",
    "level up": "upgrade",
    "set (?:the )?rally": "rally",
    f"start {_MAKING}": "build",
}
FORMS = {
    "(?:take|play(?: as)?) (?P<hero>.+?)(?: as my hero)?": "hero {1}",
    f"(?:keep(?: on)?|continue) {_MAKING} (.+?)(?: every turn| forever)?": "build {1} repeat",
    rf"switch (?:production (?:in|at) )?({LABEL})(?: production)? to ([0-9].+)": "queue {1} {2}",
    rf"switch (?:production (?:in|at) )?({LABEL})(?: production)? to (?:{_MAKING} )?(.+)": "queue {1} {2} repeat",
    "cancel ((?:the )?rally.*)": "stop {1}",
    r"(?:add|append) (.+) to (?:the |my )?(?:([^ ']+)(?:'s)? )?queue": "build {1} in {2}",
    r"(?:cancel|clear|empty) (.*\b(?:queue|production)\b.*)": "stop {1}",
    "(?:form|create|make) (?:an? |the )?(?:new )?(army|stack) (?:of |from )?(.+)": "{1} {2}",
    rf"call (U[0-9]+) ({LABEL})": "name {1} as {2}",
    "group (.+ as .+)": "army {1}",
    f"(?:group|form|put) (.+) (?:in|into) an? (?:new )?army (?:called|named) ({LABEL})": "army {2}: {1}",
    "(?:make|build|train) (.+) first,? (?:and )?then ([0-9].+)": "build {1}, {2}",
    "(?:I )?(?:want|need) ([0-9]+ more .+)": "build {1}",
    "(.+?) explores? (?:to|towards?) (.+)": "move {1} to {2}",
    f"(?:add|join|attach|put|merge) (.+) (?:to|into|with) {_ARMY}": "army {2}: {1}",
    f"(.+?) joins? {_ARMY}": "army {2}: {1}",
    "(?:remove|split) (.+ from .+)": "detach {1}",
    "(?:put|set|assign) (.+?) to work (?:on |at |in )?(.+)": "work {2} with {1}",
    "(?:put|set|assign) (.+?) (?:on|in|to) (the (?:old )?(?:mine|farm) .+)": "work {2} with {1}",
    "(?:get|set) (.+) (?:mining|farming|digging|working) (.+)": "work {2} with {1}",
    f"({LABEL}): ([0-9].+|.+ repeat)": "build {2} in {1}",
    "put (.+) (?:on|in) (the .+)": "enter {1} {2}",
    "man (the walls) with (.+)": "enter {2} {1}",
    "(?:scout|explore) (.+) with (.+)": "move {2} to {1}",
    "get (.+) back (?:to )?(.+)": "move {1} to {2}",
    "sneak (.+)": "move {1} hide",
    f"(.+?) {_MARCHES} (?:to|on|for|towards?) (.+)": "move {1} to {2}",
    "(?:fetch|grab|collect) (the item .+) with (.+)": "move {2} to {1}",
    "(.+?) (?:fetch(?:es)?|(?:get|grab|collect)s?|picks? up) (the item .+)": "move {1} to {2}",
    "(.+?):? (?:stays? put|holds? position)|(.+): (?:stop|halt)": "halt {1}{2}",
    "(?:set )?(.+?):? (?:to )?((?:hold|return) fire)": "stance {1} {2}",
    f"(.+?)(?::| takes?| chooses?| picks?| learns) {_ABILITY}": "plan {1}: {2}",
    f"level up (.+) with {_ABILITY}": "plan {1}: {2}",
    rf"give (\S+) {_ABILITY}": "plan {1}: {2}",
    **{f"(?:{words}) (.+)": f"{verb} {{1}}" for words, verb in _SYNONYMS.items()},
}
# These may mean something else, or do what cannot be undone.
GUESSES = {
    "(?:I(?:'ll| will|'d)? )?(?:take|play|want|like|be)(?: as)? (.+)": "hero {1}",
    "(?P<hero>.+?)(?: for me| it is)?": "hero {1}",
    "([0-9].+ (?:in|at) .+)": "build {1}",
    "destroy (.+)": "raze {1}",
    "kill (.+)": "attack {1}",
    "garrison (.+)": "enter {1} garrison",
    r"(?!nice|good|great|bold|an? |the |your )(\S+) attacks?": "attack with {1}",
    r"(\S+), (.+)": "{1} {2}",
    "(.+?) (?:can|could|must|needs? to) (.+)": "{1} {2}",
    "after (?:the |those )?[^,]+, (.+)": "{1}",
    r"((?:[0-9]+|more) \D+)": "build {1}",
    rf"(?:scout|explore) ({SQUARE})": "move 1 Scout to {1}",
    r"(.+?) (?:guards?|defends?|watch(?:es)?|keeps? an eye on|explores?) (.+)": "move {1} to {2}",
    r"(.+?) takes? (.+)": "capture {2} with {1}",
    f"(?:pull|bring|call) (.+) back|(.+) {_RETREATS}": "move {1}{2} to capital",
    "(?:move|send) (.+) to attack (.+)": "move {1} to {2}",
    "(?:both |all |the )?(crafters?) (?:makes?|summons?|casts?) (?:an? |more )?golems?": "cast Dirt Golem with {1}",
}
# Only the position knows the names that a player has given, so these mention nothing that marks them as orders.
_OPENS_CHAT = """
    I apologies back can can't cannot cheers congrats congratulations don't full go going gotta greetings he hello hi it
    just let's lets love must note now off on over please regards reply replying sent she thanks they to up we welcome
    will you
"""
_NAME = rf"(?:the )?(?!(?:{'|'.join(_OPENS_CHAT.split())})\b)({LABEL})"
BY_NAME = {
    f"{_NAME} (?:waits?|stays?|holds?|stops?|halts?)(?: here| there| where (?:they are|it is))?": "halt {1}",
    f"{_NAME} to ((?-i:[A-Z])\\w*)": "move {1} to {2}",
    rf"(?=\w+[s0-9] ){_NAME} to ({LABEL})": "move {1} to {2}",
    f"{_NAME} (?:go(?:es)?|{_MARCHES}) (?:back )?home": "move {1} to capital",
    f"{_NAME} (?:go(?:es)?|moves?|marche?s?|{_MARCHES}) (north|south|east|west)": "move {1} 3 {2}",
    f"{_NAME} (?:go(?:es)?|moves?|marche?s?|{_MARCHES}) to ({LABEL})": "move {1} to {2}",
    f"{_NAME} (?:attacks?|captures?) (?:the )?({LABEL})": "capture {2} with {1}",
    f"{_NAME} {_RETREATS}": "move {1} to capital",
    "(?:split|break up) (?:up )?((?-i:[A-Z])\\w*)": "detach {1}",
}
