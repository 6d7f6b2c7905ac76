"""The English of orders, the same in every game. A game's forms use its prepositions, and add their own verbs."""

import re
from collections.abc import Iterator
from functools import lru_cache
from sys import intern

__all__ = [
    "AIMED",
    "ARROW",
    "AS_FAR",
    "AT",
    "ATTACK",
    "BESIDE",
    "EACH_TURN",
    "EXCEPT",
    "FROM",
    "IN_PLACE",
    "MOVE",
    "NUMBERS",
    "ON_THE_MAP",
    "ON_THE_WAY",
    "REPEAT",
    "SHOOT",
    "STAY",
    "THE_REST",
    "TO",
    "TOWARD",
    "WITH",
    "phrases",
]


def phrases(text: str) -> list[str]:
    """Those of a list such as "to | next to". Words in [brackets] may be left out, and a/b is either word."""
    return list(_phrases(text))


# Forms ask for the same lists at each clause.
@lru_cache(maxsize=128)
def _phrases(text: str) -> list[str]:
    return [intern(phrase) for part in text.split("|") for phrase in _spelt_out(" ".join(part.split())) if phrase]


def _spelt_out(part: str) -> Iterator[str]:
    if found := re.search(r"\[([^]]*)]", part):
        for inside in (found[1], ""):
            yield from _spelt_out(" ".join(f"{part[: found.start()]}{inside}{part[found.end() :]}".split()))
    elif found := re.search(r"\b(?!w/o\b)[\w']{1,30}(?:/[\w']{1,30})+", part):
        for word in found[0].split("/"):
            yield from _spelt_out(part[: found.start()] + word + part[found.end() :])
    else:
        yield part


def inflected(verb: str) -> tuple[list[str], list[str]]:
    """Its forms in -s and in -ing. There is no past tense: "sent" reports, where "send" orders."""
    head, space, rest = verb.partition(" ")
    if len(head) < 3 and head not in ("go", "do"):
        return [], []
    if verb == "get":
        # "They are getting close" is no order.
        return ["gets"], []
    if head.endswith("y") and head[-2] not in "aeou":
        told = f"{head[:-1]}ies"
    else:
        told = f"{head}es" if head.endswith(("s", "sh", "ch", "x", "o")) else f"{head}s"
    told = "has" if head == "have" else told
    is_doubled = re.fullmatch("[^aeiou]+[aeiou][^aeiouwxy]", head)
    stem = head + head[-1] if is_doubled else head if head.endswith("ee") else head.removesuffix("e")
    return [told + space + rest], [f"{stem}ing{space}{rest}"]


def passive(verb: str) -> list[str]:
    """As in "Home is to be upgraded"."""
    return [f"be {verb.removesuffix('e')}ed"] if verb.isalpha() and len(verb) > 4 else []


# Prepositions, for the roles of forms.
ARROW = "-> | > | -"
TO = f"to | too | into | onto | on to | in to | upto | as far as | {ARROW}"
TOWARD = """toward | towards | to wards/ward | twd | twds | tward | closer/nearer to | in [the] direction of | near
    | nearer | close to | on towards/toward | after"""
BESIDE = "next to | beside | adjacent to | alongside | up against"
AT = "at | on | in | @"
AIMED = f"at | on | against | onto | upon | to | into | in | @ | targeting | vs | vs. | {ARROW}"
WITH = "with | using | w/ | w | by"
FROM = "from | form | out of | off"
VIA = "via | through | thru | by way of | along | passing [through] | by"
BY_THE_WAY = f"""[away/back] from | out of [the] range/reach/way of | round | around | past | behind | in front of
    | {BESIDE}"""
EXCEPT = "except [for] | but [not] | apart/aside from | other than | excluding | bar | minus | not including"
# Words round a move that add nothing to its goal, and those that ask for all the movement there is.
ON_THE_WAY = """up | down | back | over | out | along | on | across | forward | forwards | ahead | straight | onward
    | onwards | round | around | off | away | outta there | out of there/trouble/danger/range/reach | all the way
    | further | in | by the quickest/shortest/fastest/best route/way | however long it takes | out of the way
    | round/around/down/along/up the [left/right] flank/side/edge | with the others"""
AS_FAR = """as far/close/near/fast as possible | as far/close/near/fast as it/he/she/they/you/we can [go/get]
    | as far/close/near as i can | as it'll/he'll/she'll get/go | as it/he/she can get/go | as far as they get/go
    | as possible | as far/close/near | [at] full speed/move/movement/pace/tilt | flat out | max [move/distance/speed]
    | or as far/close/near as possible | or as far/close/near as it/he/she/they can [go/get]
    | as far as it/he/she/they will/can go | as far as it'll/he'll/they'll go | as far as it/he/she goes | asap
    | until/till it/he/she/they get/gets there | direction"""
MOVE = """mv | mov | run | head | step | travel | proceed | send | bring | shift | push | pull | ride | gallop | hurry
    | rush | sprint | dash | come | return | retreat | fall back | pull back | drop back | back off/away | get | take
    | put | march | advance | walk | withdraw | relocate | reposition | position | shuffle | scoot | trundle | press on
    | make for | make his/her/its/their way | set off/out | continue | carry on | keep going/moving/heading/marching
    | run for it | make a run for it | make a run/dash/break/beeline | keep walking/advancing/pushing | jump | hop
    | slide | nudge | stroll | wander | creep | edge | plod | trot | approach | close in | make retreat | go | move
    | dispatch | leg it | flee | park | station | post | make a move | be/is/are off | off you go | slip
    | change course | gather | tuck | scurry off | shamble | lumber | stomp | scurry | fan out"""
ATTACK = """atk | att | attk | x | v | vs | vs. | versus | hit | strike | fight | engage | bite | smash | bash | whack
    | smack | punch | stab | slash | maul | thump | clobber | wallop | assault | swing at
    | take a swing/swipe/whack/stab/poke/bite at | have a/another go/swing/crack at | take on | go for/at
    | lay/pile/get into | squash | crush | swat | pick on | pile in [on] | get stuck into | beat up | pound | batter
    | keep [on] attacking/hitting/hacking/bashing | hack [away] | make/do/launch/mount [an/another/the] attack/assault
    | get stuck in [with/on/against]"""
SHOOT = """shoot | fire | snipe | take/have a/another shot/potshot/pop | open fire | let fly | loose [a volley] | volley
    | put a/an/another arrow/bolt in/into | focus/concentrate fire | pepper | pelt | take a pot shot
    | keep [on] shooting/firing"""
STAY = """stay | remain | wait | hold | stand | rest | sit [tight] | keep | leave | do nothing | don't move
    | do not move | doesn't move | does not move | no move | not moving | hang back | stay/stand/keep/sit still
    | is/are fine/good/ok/happy | is/are staying/holding | stay/stand and fight | fight on"""
IN_PLACE = """put | still | there | here | fast | firm | by | tight | alone | be | in place/position/reserve | back
    | [its/his/her/their/the] position/positions/ground/line | where/as it/he/she is | where/as they/you are | behind
    | [at] home | for now | for the moment | where it/he/she stands | where they stand | as is | steady"""
# Those who are not named, in "the others stay put".
THE_REST = """the others/rest/remainder [of them] | everyone/everybody/everything else | all [the] others
    | the other units | the rest of the/my army/units/troops/creatures/line | all [the/my] other units/creatures
    | others"""
# What an order may be for, as in "to guard the miners" and "help out by attacking".
PURPOSES = """help | find | meet | support | guard | protect | defend | cover | steady | save | rescue | relieve | back
    | keep | open | begin | start | respond | reply | answer | retaliate | follow | join | pitch | chip | greet | punish
    | avenge | block | hide | shield | screen | scare | slow | worry | distract"""
EACH_TURN = "every/each turn | everyturn | turn after turn | until further notice | from now/here on"
REPEAT = """repeat | everyturn | repeats | non - stop | repeating | repeatedly | rpt | rep | forever
    | every/each/ever turn/round/time | from now/here on | on repeat | on [a] loop | loop | continuously | continually
    | nonstop | non stop | over and over | indefinitely | ongoing | from now | again and again | turn after turn
    | one/1 each/a/per/every turn | until further notice | until i say [otherwise/stop] | per turn | a turn
    | permanently"""

END = """end | done | pass | ready | end/finish [of] [my/the/this/our] turn/go/orders/round | eot | endturn | turn end
    | end of my/the move | end/finish it there/here | end there/here | fin | rdy | dn | pass [the/my] turn
    | turn ends | e n d | finito | the end"""
# These end a turn too, but they turn up in chat.
FINISHED = """i'm/im/we're [all] done/finished/ready | i/we am/are [all] done/finished/ready | all done/set | finished
    | finish | that's/thats all/it/everything [from/for me] | that/this/it is all/it/everything [from/for me]
    | that's/thats my [whole] turn/go/lot/move [done/over] | [just] end it | think that's/thats all/it/everything
    | that is my turn/go/lot/move [done/over] | that's/thats me [done/finished/out] | that'll do [me]
    | that will do [me] | that/this ends/concludes/completes/finishes my/the turn/go/orders | that's/thats the lot/turn
    | that's/thats [the] end of my/the turn/go | that is the end of my/the turn/go
    | [my/the] turn [is] over/done/finished/complete/ended | [it's] your turn/move/go | over/back to you/her/him/them
    | ur turn/go/move | [have] nothing else/more/further [to do/add] [from me]
    | [have] no [more/further/other/new] orders/changes/moves | do nothing | no response | nothing this turn/round/go
    | nothing to do/add/change | nothing new | i'm/im not doing anything | i am not doing anything
    | call it/that a turn/day | keep/leave everything/things as/where it/they is/are | skip [my/this/the] turn | is all
    | otherwise i'm/im ready/done | nothing i can do | good to go | over and out | ready when you are
    | ready for battle/action/war | ready to go/start/play/begin | orders complete/end/ends | carry on as before
    | leave it at that | leave it there for this/my turn/round/go | [you can] end it
    | that'll do for turn/round one/two/1/2 | that should do it | [the] ball's/balls in your court
    | [the] ball is in your court | you're/youre up | all yours | wrap/finish up [my/the] [turn] | close [my/the] turn
    | hand over | i pass | that'll be all/it | that'll be my turn/go | that will be all/it"""
# Said to a question out of turn, they decline to answer it.
NO_ANSWER = """[nah/no/nope] [i] pass | nah | no response/responses/answer/reaction/counter
    | let it/that/him/her/them happen/resolve/through/go/stand | let it/that go through/ahead | fine | allow it/that
    | i don't/won't [want to] respond/react/answer | go ahead | resolves | take the hit/damage | no thanks
    | nothing [from me] | nope | not responding | carry on | it resolves | nothing i can do [about it/that]
    | can't/cannot stop it/that | i have no response/answer | so be it"""
# Said of what the letter proposes at the start of a game, they accept it.
AS_PROPOSED = """looks/seems good/fine/great/ok/okay [to me] | all good/fine | [that's/thats] fine [as it is]
    | [i'm/im] happy with it/that/this | leave/keep it/them as it/they is/are | fine by me | [ok/okay/fine] as is [, go]
    | [otherwise] happy | as it stands | otherwise as suggested/proposed/is/shown
    | ready to fight | [the] rest as suggested/proposed/is/shown"""
# What that proposal is called, and what is said of it.
_PROPOSED = "[the/your/that/this] [default/suggested/proposed/standard]"
PROPOSAL = f"""{_PROPOSED} deployment/setup/positions/layout/placement/lineup | {_PROPOSED} set up | the line - up
    | [the] same line - up | [the] same deployment/setup/lineup | [the/your] default/suggested/proposed deck
    | [the/your] default/defaults/proposal/suggestion"""
ACCEPTING = """accept | keep | use | take | like | go/stick with | happy/fine with | no change/changes to | leave
    | look/is/are/seem good/fine/great/ok/okay/sensible | will do [nicely/fine] | suits me"""
HOLD = """hold | keep/leave [my/the] turn open | don't/dont end [my/the] turn [yet] | do not end [my/the] turn [yet]
    | [i'm/im] not done/finished [yet] | not ending [my/the] [turn] [yet] | more [orders] to follow/come
    | i am not done/finished [yet] | don't/dont end yet | no end yet
    | do/send/finish/sort/decide [on/out] the rest/others/moves later/tomorrow/tonight/soon/after/once/when/at
    | [the] rest to follow/come | [the] rest later/tomorrow | more later | [i'm] [still] thinking about the rest/others
    | have a think about the rest/others | might/may send more | not the end of my turn
    | see how it/that/this goes before/first | see what happens before/first
    | see the damage/result/results before/first"""

# In "the Zombie shambles over and bites him", the going is part of the attack.
_GOING = [form for verb in phrases(MOVE) if len(verb) > 2 and verb.isalpha() for form in (verb, *inflected(verb)[0])]
_GOING_AND = " | ".join(
    f"{verb} over/up/down/in/across and"
    for verb in (*_GOING, *phrases("nip | nips | charge | charges | fly | flies | warp | warps"))
)
_WILL = "[just/now/then/also]"
GREETING = """hi | hello | hey | hiya | heya | howdy | yo | dear | greetings | hallo | hola | guten tag | buenas
    | bonjour | ciao | ahoy | [good] morning/afternoon/evening | good day | hi/hello/hey there/all/again/everyone/folks
    | g'day | salut | hej | hei | hoi"""
SIGN_OFF = """[many] thanks [a lot] | thanks/thx again/all | thank you [very/so much] | thank you kindly | thx | ty | ta
    | cheers | [best/kind/warm/kindest] regards | best [wishes] | warm/good wishes | love from | all the best
    | yours [sincerely/faithfully/truly] | sincerely | bye | take care | love | saludos | gracias | merci | danke | tia
    | thanks in advance | xx | xxx | my compliments | good luck | gl | hf | glhf | gg | kthx | thanx | tks
    | much obliged | respectfully | with love/thanks/regards | cordially | warmly | mit freundlichen/besten grussen
    | viele/liebe/beste grusse | gruss | cordialement | groeten | un saludo | atentamente | ciao | cumprimentos
    | med vanliga halsningar | met vriendelijke groet | kr | br | atb | ttfn | mvh"""
ADDRESSEE = """sir or madam | referee | ref | server | sir | madam | umpire | gm | pbem | mate | dude | bro | folks
    | team | friend"""

# The classes of word that the parser knows. A filler may stand anywhere, and a joint only between clauses.
CLASSES = {
    "filler": f"""please | pls | plz | pleas | kindly | just | now | right now/away | um | uh | er | erm | uhm | simply
        | i | we | i'll | ill | we'll | will | shall | i'm | im | i am | we're | 'll | must | let's | lets | let us
        | [is/are] going to | gonna | i'd/id/we'd like/love [to]
        | would/should/i'd [also/just/now/then/really/next] like/love [to] | so you can/may | may as well
        | might as well | with what's/whats left | with the rest/change | while i'm/you're at it | want [to]
        | also wanted to | after some/much/long/careful thought/deliberation/consideration | wanna | wants to | wish to
        | need/needs to | try [to/and] | tries to | is/are to | i choose/decide to | i've decided to | i have decided to
        | [i] think/guess i'll/ill | i think i will | go ahead and | go and | i/i'll/we/we'll have to | time to
        | [i think] it's time to | i'd better | am wanting to | of my own | [for] this turn/round/go/time | [for] today
        | please to | i'd/would prefer [to] | if i may | if that is permitted/allowed | for now | for me
        | if i/it/he/she/they/you can | if possible | if [it's/he's/they're] in range | if it/he/they is/are in range
        | if i can afford it/them/to | if it/he/she/they can reach | if i have [enough/the] points/coin/money
        | immediately | at once | straight away | directly | quickly | carefully | bravely | slowly | boldly | quietly
        | in that order | at the end | as planned/suggested/usual/before | as/like you suggest/suggested/said
        | go with your/the suggestion/idea of | of course | obviously | definitely | again | if you please
        | if you would | would you | if you don't mind | as well as can be | {_WILL} | a bit | a little | right
        | my order/orders/move is/are [to] | hereby | meanwhile | together | respectively | be so kind as to | himself
        | herself | themselves | automatically | same as last turn/time/round
        | accordingly | all the same | ever | anyway | [i think] it's/its safest/safer to
        | go/run/walk/head/charge/fly/warp/nip over and""",
    # It asks politely, or else it asks a question.
    "request": "could/would/will/can you/u [please/kindly] | can/could/may i/we [please] | can | could | may",
    # What follows is meant, though it is said without confidence.
    "hedge": "i think/reckon/believe/guess/suppose [that]",
    "should": "should [be] | better | ought to [be] | had better",
    # These come before someone who is then told what to do.
    "causative": """have | get | let | tell | order | make | send | use | want | need | like | set | put | ask | command
        | instruct | i'd like | would like | bring | move | take | sending | having | using | assign | keep | start""",
    "infinitive": f"""to | for | {_GOING_AND} | turn/turns/wheel/swing round/around and | keep/keeps [on]
        | carry/carries on | go/goes back to | come/comes over [there] and/to | is/are coming/going over [there] to
        | go/goes [over/off/in/up/round/around] [and/to] | off to | over to | in to | is | 's | are | start | starts
        | begin""",
    "instead": "instead | in its/his/her/their place/stead",
    "rather": "instead of | rather than",
    "too": "too | as well | also | aswell",
    "alike": "[in] the same way | like the others/rest | like the other two/ones",
    "same": """[do/does] [the] same [thing/again/target] [with/for] | likewise [with/for] | ditto [with/for]
        | so do/does | same goes for | go/goes/come/comes [along] with him/her/them | same target | follow/follows suit
        | similarly""",
    "and": "and | & | + | n | plus | as well as | along/together with | nd",
    "pause": "-> | > | ! , | , | : | ( | ) | [ | ] | - | ... | = | /",
    "joint": f"""then | than | and then | next | after that/which/this | after , | afterwards | afterward | finally
        | lastly | last | so | ok | okay | k | kk | alright | all right | well | oh | ah | anyway | anyways | yeah | yes
        | yep | secondly | thirdly | second | third | followed by | and finally | in addition | additionally
        | furthermore | with that | whatever | here goes | here we go | in the meantime | at the same time | while
        | whilst | lol | haha | hmm | hm | ouch | ow | ugh | argh | wow | yay | cool | nice | great | good | fine
        | in that case | in revenge/return/retaliation | still , | right then | righto | therefore | new/next line
        | newline | full stop | to finish | as for | ha | heh | lmao | {_WILL}""",
    "first": "first | to start [with] | firstly | first of all | first off/up",
    "but": "but",
    "if": """if | should | standing order : if | [as a] standing order [,] if | only if | provided [that] | as long as
        | in case""",
    "when": "when | whenever | as soon as | any/each/every time",
    "else": "else | otherwise | or else | if not",
    "reason": """because | and/to see if/what/whether/how | cos | cuz | coz | since | as | so [that]
        | so [that] they/he/she/it/i/we can | so as to | in order to | to | hoping | before i/we lose | before the same
        | before it's too late | ready to/for | before they/he/she/it/you/things/anyone/someone | where it/he/she/they
        | while i/it/he/she/they | just in case | so [that] he/she/it 's | so [that] they're/i'm/we're
        | so [that] they/he/she/it don't/doesn't/won't/is/are | to help [out] | for that
        | for [the] [extra] [mind] point/points/bonus | for safety/cover/protection/support/defence/defense/luck/fun/now
        | out of [harm's] way/range/reach/danger | after what | guarding | protecting | covering | supporting
        | for the 2/3/4/5/6/two/three/four/five/six [extra] [mind] points""",
    "article": "the | some | that | those | this | these | da | teh",
    "one": "a | an | a single | some more",
    "every": "all | every | each | all and every | the whole [of] | the entire",
    "both": "both | both lots/groups/units",
    "of": "of | unit/units/lot/lots of",
    "times": "x",
    "hash": "# | no. | number | nr | no",
    "more": "more | extra | additional | further",
    "another": "another | one more",
    "other": "other | remaining | last | leftover | rest [of]",
    "new": "new | newly made/built/trained/summoned | fresh | freshly made/built/trained/summoned",
    "mine": "my | our | my/our own | own",
    "theirs": """enemy | enemy's | the enemy | your | their | his | her | opponent's | my opponent's | opposing | ur
        | ya""",
    "'s": "'s",
    "praise": """brave | poor | little | lil | big | trusty | good old | old | lovely | pesky | nasty | annoying | dear
        | lone | lonely | mighty | faithful | gallant | noble | damn | damned | bloody | stupid | wretched | cheeky
        | stray | usual | lazy | shiny | valiant | plucky | fine | beloved | horrible | rotten | loyal | stout | blasted
        | darn""",
    "locator": "at | on | in | @ | from | ( | sitting/standing at/on/in | that's/who's at/on/in | currently at/on/in",
    "ones": "one | ones | guy | fellow | thing | monster | of them/those | lot | unit | units",
    "steps": "square | squares | hex | hexes | step | steps | space | spaces | tile | tiles | sq | sqs",
    "greeting": GREETING,
    "sign-off": SIGN_OFF,
    "addressee": ADDRESSEE,
}
# These belong to their classes only where nothing else fits.
UNLIKELY = frozenset(
    ("n", "nd", "k", "da", "teh", "ill", "im", "ya", "no", "right", "last", "next", "=", ">", "instead")
)
PRONOUNS = {
    "him": "him | her | he | she | he'll | she'll | that guy",
    "it": "it | that | this | that/this one | that thing | the same target/one/unit",
    "them": "them | those | they | they'll | em | them all | they all | all/each of them",
    "both": "both | them both | they both | both of them | the two/pair of them",
    "there": "there | that way | the same place/square/hex/spot | that square/hex/spot/place",
    "itself": "itself | himself | herself | themselves | self",
}
COMPARISONS = {
    "<=": "<= | = < | at most | no more than | or less/fewer/lower/under/below",
    ">=": ">= | at least | no less/fewer than | or more/higher/above/over/better | +",
    "<": "< | under | below | less/fewer than",
    ">": "> | over | above | more/greater than",
    "=": "= | == | exactly",
}
DIRECTIONS = {
    "N": "n | north | northward | northwards | due north",
    "S": "s | south | southward | southwards | due south",
    "E": "e | east | eastward | eastwards | due east",
    "W": "w | west | westward | westwards | due west",
    "NE": "ne | northeast | north east | north - east",
    "NW": "nw | northwest | north west | north - west",
    "SE": "se | southeast | south east | south - east",
    "SW": "sw | southwest | south west | south - west",
    **{word: word for word in ("up", "down", "left", "right")},
    "forward": "forward | forwards | [straight] ahead | fwd | straight on",
    "back": "back | backward | backwards",
}
# What those words mean on a map with north at the top.
ON_THE_MAP = {"up": "N", "down": "S", "left": "W", "right": "E"}

_UNITS = """one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen
    eighteen nineteen""".split()  # noqa: SIM905
_TENS = "twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"
NUMBERS = {word: value for value, word in enumerate(_UNITS, 1)} | {word: 10 * n for n, word in enumerate(_TENS, 2)}
NUMBERS |= {f"{t}{gap}{unit}": NUMBERS[t] + NUMBERS[unit] for t in _TENS for unit in _UNITS[:9] for gap in " -"}
AMOUNTS = {"a couple of": 2, "a couple": 2, "a pair of": 2, "a dozen": 12, "half a dozen": 6, "a hundred": 100}
ORDINALS = {
    **{word: n for n, word in enumerate(("first", "second", "third", "fourth", "fifth", "sixth"), 1)},
    **{word: n for n, word in enumerate(("1st", "2nd", "3rd", "4th", "5th", "6th", "7th", "8th", "9th", "10th"), 1)},
}
