"""The words of a translation that are no stem's meaning: articles, pronouns, auxiliaries,
prepositions and conjunctions. They also tell its language. The lists are model-written."""

from typing import NamedTuple

# For each language: those that stand before nouns, those that stand before verbs, and the rest.
_LISTS = {
    "en": (
        "a an the this that these those my your his her its our their of in on at by for from "
        "with into onto",
        "i you he she it we they who will would shall should can could may might must do does "
        "did not t ll d to has have had don didn doesn",
        "me mine myself yours yourself him himself hers herself itself us ours ourselves them "
        "theirs themselves am is are was were be been being having as than and or but if so s m "
        "re ve isn wasn whom whose which",
    ),
    "es": (
        "el la los las un una unos unas este esta estos estas ese esa esos esas mi mis tu tus "
        "su sus de del al en por con",
        "yo me tú te él ella le les lo se nos nosotros ellos ellas ha han he había no para que "
        "está están estaba estaban",
        "eso esto es son era eran fue soy a y o pero si como",
    ),
    "fr": (
        "le la les l un une des du ce cet cette ces mon ma mes ton ta tes son sa ses notre "
        "votre leur leurs au aux dans par avec sur",
        "je j me m tu te t il elle lui se s on nous vous ils elles a ai as ont avait ne n pas "
        "qui y pour",
        "c ça est sont était suis de d à en et ou mais que qu si",
    ),
    "pt": (
        "o a os as um uma uns umas este esta esse essa meu minha seu sua de do da dos das ao à "
        "em no na nas por com",
        "eu me tu te você ele ela lhe se nós nos eles elas tem não que para está estão estava",
        "isso é são era foi e ou mas como",
    ),
    "it": (
        "il lo la i gli le l un uno una questo questa quello quella mio mia suo sua del della "
        "dei al alla da in nel nella su con",
        "io mi tu ti lui lei si noi ci voi loro ha hanno ho non che per",
        "è sono era di a e o ma se come",
    ),
    "de": (
        "der die das den dem des ein eine einen einem einer eines dieser diese dieses mein "
        "meine dein sein seine ihre von vom zum zur in im an am auf mit für aus bei",
        "ich du er sie es wir zu",
        "mich mir dich dir ihn ihm ihr uns sich ist sind war waren bin hat haben habe hatte "
        "wird werden wurde und oder aber dass wenn nicht als",
    ),
    "nl": (
        "de het een deze dit die dat mijn jouw zijn haar ons hun van naar in op aan met voor "
        "uit bij",
        "ik jij je hij zij ze wij we te",
        "mij me hem zich is ben was waren heeft hebben heb had wordt zal en of maar als niet er",
    ),
    "ru": (
        "мой моя твой свой этот эта эти тот та в во на с со к ко от из у о об по за для до",
        "я ты он она оно мы вы они не будет чтобы",
        "меня мне тебя тебе его ему её ее ей нас нам вас вам их им себя это был была было были "
        "и а но или что если как же ли бы",
    ),
    "id": (
        "di ke dari pada kepada dengan oleh sebuah seorang",
        "saya aku kamu engkau anda dia ia kami kita mereka akan sudah telah sedang tidak untuk",
        "ini itu nya adalah ialah dan atau tetapi yang bahwa kalau jika",
    ),
    "tr": (
        "bir bu şu benim onun bizim",
        "",
        "o ben beni bana sen seni sana onu ona biz siz onlar ve veya ama ile için gibi de da ki "
        "mi mı mu mü değil idi",
    ),
}


class FunctionWords(NamedTuple):
    before_nouns: frozenset[str]
    before_verbs: frozenset[str]
    every: frozenset[str]


def _sets(nouns: str, verbs: str, rest: str) -> FunctionWords:
    every = f"{nouns} {verbs} {rest}"
    return FunctionWords(*(frozenset(each.split()) for each in (nouns, verbs, every)))


FUNCTION_WORDS = {code: _sets(*lists) for code, lists in _LISTS.items()}
