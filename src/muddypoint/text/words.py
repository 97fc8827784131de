"""Stems, and the word classes that say which words can name an issue."""

import threading
from collections.abc import Iterable
from functools import cache, lru_cache

import Stemmer

# A Snowball stemmer keeps state, so threads take turns.
_STEMMING = threading.Lock()


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


STOP_WORDS = word_set("""
    a about above across after again against all almost along already also although always am among an and
    another any anyone anything are aren't around as at be because been before behind being below besides
    between both but by can can't cannot cant could couldn't couldnt did didn't didnt do does doesn't doesnt
    doing don't done dont down during each either else enough etc even ever every except everyone everything
    few for from had hadn't hadnt has hasn't have haven't havent having he her here hers herself him himself
    his how however i i'd i'll i'm i've if im in instead into is isn't isnt it it's its itself ive just many
    may me might more most much must my myself neither never n/a no none nor not nothing now of off on once
    one ones only onto or other others our ours ourselves out over own per plus rather same several shall
    she should shouldn't since so some someone something such than that that's thats the their theirs them
    themselves then there there's these they they're this those though through throughout thus to too toward
    towards under unless until up upon us versus very via vs was wasn't wasnt we we'd we'll we're we've were
    weren't what what's whatever when whenever where whereas whether which while who whom whose why will
    with within without won't would wouldn't yet you you're your yourself
""")

# Enough of the commonest European languages that their labels do not start or end on an article.
FOREIGN_STOP_WORDS = word_set("""
    el la los las un una unos unas de del que qué y en por para con como cómo es muy se su lo al pero
    entendí entiendo entre sobre le les des du et une je ne pas est j'ai n'ai compris pour dans sur avec ce
    qui au der das und ich nicht ist ein eine mit von zu dem habe verstanden wie não uma entendi il di che
    ho capito
""")

# How students frame an answer, as against what the answer is about.
FRAMING_WORDS = word_set("""
    able actually allow allows alot amazing anyway anyways awesome barely basically beneficial believe best
    better biggest bit boring came certain challenging clarification clarified clarify clarity clear clearer
    clearly come coming comes completely confuse confused confuses confusing confusion cool coolest couple
    covered covering curious dealing definitely different difficult difficulty discuss discussed discussing
    easier easily easy enjoy enjoyable enjoyed enjoying entirely especially essentially exactly excited
    exciting explain explained explaining extremely fairly fascinated fascinating favorite favourite feel
    feeling feels felt figure figured figuring find fine follow found frustrating fully fun fuzzy gave
    generally get gets getting give given gives giving glad go goes going gone good got gotten grasp great
    guess happen happened happening happens hard harder hardest hear hearing help helped helpful helping
    helps honestly hope hopefully idk important initially interest interested interesting included including
    interests intrigued intriguing introduced involved involving keep kinda knew know knowing known learn
    learned learning learnt let like liked likely little lol look looked looking looks lost lot lots love
    loved made mainly make makes making maybe means meant mentioned mostly muddiest muddy neat need needed
    needs nice obviously oh ok okay overall particular particularly perhaps personally please pretty
    probably quite realize realized really regarding regards related relatively remember said saw say says
    see seeing seem seemed seems seen sense show showed showing shown shows simply slightly somehow
    sometimes somewhat specific specifically still straightforward struggle struggled struggling suppose
    supposed sure super surprised surprising talk talked talking taught tell thank thanks think thinking
    thought today today's todays told took tbh totally tough tricky tried trouble truly try trying unclear
    understand understanding understood unsure use used useful uses using usually various want wanted weird
    well went wish wonder wondered wondering worked yeah yes yesterday
""")

# These belong in "clicker questions" or "last example", and say nothing as a label by themselves.
VAGUE_MODIFIERS = word_set("""
    actual apply applied asked back based big complicated correct determine determining due entire far
    finding first full general last later less long main multiple new next possible previous put real right
    second similar simple small start started starting take taking three two whole working works wrong
""")
VAGUE_WORDS = VAGUE_MODIFIERS | word_set("""
    ability amount answer answers aspect aspects beginning case cases change class classes concept concepts
    content course day days detail details difference differences end example examples explanation fact idea
    ideas info information issue issues kind kinds lecture lectures lesson material meaning minutes number
    overview part parts people point points portion problem problems process prof professor question
    questions reason review section semester session set solve solving sort stuff subject term terms thing
    things time times topic topics type types way ways week work
""")

# A number after one of these is part of a name.
COUNTED = word_set("""
    assignment chapter exam example homework hw lab milestone module part phase problem project question
    quiz section step type unit week
""")

NON_CONTENT_WORDS = STOP_WORDS | FOREIGN_STOP_WORDS | FRAMING_WORDS


@lru_cache(maxsize=100_000)
def stem(word: str) -> str:
    """An English word's stem."""
    return stems([word], "en")[0]


def stems(words: Iterable[str], language: str) -> list[str]:
    """The words themselves, in a language that has no stemmer."""
    with _STEMMING:
        stemmer = _stemmer(language)
        return list(stemmer.stemWords(words) if stemmer else words)


@cache
def _stemmer(language: str) -> Stemmer.Stemmer | None:
    try:
        return Stemmer.Stemmer(language, 0)
    except KeyError:
        return None
