"""The corpus's language, told from its function words, which are also the stop words of a search index.

The lists hold closed-class words only. Published stop lists drop words that people search for, such as
"computer", "information" and "fire".
"""

from collections.abc import Sequence

import numpy as np
import Stemmer

from ..text.languages import language_code, spoken_code
from ..text.tokens import Casing
from .corpus import Corpus

MIN_SHARE = 0.08  # A language's function words must make up this share of all tokens.
_FREQUENT = 5000  # function words are among this many
# Text is Turkish if dotless i makes up this share of its bytes. Turkish has about 0.04.
_DOTLESS_SHARE = 0.01

_FUNCTION_WORDS = {
    "ar": """في من على إلى الى أن ان عن مع هذا هذه ذلك تلك التي الذي الذين كان كانت ما لا لم لن
        هو هي هم أو او و ثم قد كل بين بعد قبل حتى إذا إن كما حيث عند منذ خلال هل كيف أين متى له لها به بها
        فيه فيها وفي وقد وهو""",
    "ca": """el la els les un una uns unes de del dels a al als i o que en amb per pel pels com
        més però si no es se hi ho li seu seva seus seves aquest aquesta aquests això és són va van ser era
        ha han entre també quan on què qui quin quina""",
    "zh": """的 了 是 在 和 与 與 及 或 也 都 就 而 但 于 於 为 為 以 之 其 被 把 从 從 对 對 由 到 有 并 並
        等 这 這 那 该 該 他 她 它 我 你 个 個 一个 一個 吗 嗎 呢 什么 什麼 怎么 怎麼 如何""",
    "cs": """a i v ve na se si s z ze k ke o u do od po pro při za před mezi je jsou byl byla
        bylo byly být že aby ale nebo jako také jen až než to ten ta tento této jeho její jejich který která
        které kteří co kdo jak kde kdy proč by""",
    "da": """og i at det den de en et er var til på af for med som der ikke har havde blev
        bliver fra om ved men eller han hun jeg vi du sig sin sit sine kan skal vil efter også denne dette
        disse hvad hvem hvor hvordan hvorfor når nogle meget mellem""",
    "nl": """de het een en van in op te met voor aan bij uit door over naar om tot als dat die
        dit deze is zijn was waren wordt worden werd heeft hebben had niet ook maar of dan er hij zij ze ik
        we je zich hun haar kan zal nog wat wie waar hoe waarom welke""",
    "en": """a about above after again against all also am an and any are as at be because been
        before being below between both but by can could did do does doing down during each either few for
        from further had has have having he her here hers herself him himself his how however i if in into
        is it its itself just may me might more most much must my myself neither no nor not of off on once
        only or other others our ours out over own same shall she should so some such than that the their
        theirs them themselves then there these they this those through thus to too under until up upon very
        was we were what when where whether which while who whom whose why will with within without would
        yet you your yours""",
    "fi": """ja on ei oli ovat olivat olla ollut ole se sen sitä ne niiden hän hänen he tämä
        tämän että joka jonka jotka jossa mutta tai kun kuin jos myös sekä vain niin kanssa mukaan jälkeen
        noin eli mikä mitä kuka missä miten miksi""",
    "fr": """le la les un une des du de au aux à et ou que qui quoi dont où en dans sur sous par
        pour avec sans entre ce cet cette ces il elle ils elles on nous vous je se sa ses son leur leurs lui
        y ne pas plus est sont était été être a ont avait mais comme si aussi comment pourquoi quand quel
        quelle quels quelles l d qu n s c j""",
    "de": """der die das den dem des ein eine einer eines einem einen und oder aber in im an am
        auf aus bei mit nach von vom zu zum zur für über unter durch um als wie dass ist sind war waren wird
        werden wurde wurden hat haben hatte sein seine ihre er sie es ich wir man sich nicht auch nur noch
        so diese dieser dieses kann was wer wo wann warum welche welcher""",
    "el": """ο η το οι τα του της των τον την τη τους τις ένα ένας μια και ή να θα δεν με σε για
        από προς ως στο στη στην στον στα στις στους που ότι είναι ήταν έχει αλλά αυτό αυτή κατά μετά τι πώς
        ποιος""",
    "hi": """का के की को में से पर ने और या है हैं था थे थी हो यह वह ये वे इस उस इन एक भी ही तो
        कि जो लिए नहीं तथा एवं द्वारा साथ क्या कौन कैसे कहाँ क्यों""",
    "hu": """a az egy és is hogy nem de vagy mint meg már még csak ez ezt azt ő volt van
        vannak voltak lesz aki ami amely amelyek pedig után között által szerint el ki be fel ha mi hol
        hogyan miért""",
    "id": """yang dan di ke dari ini itu dengan untuk pada dalam adalah oleh sebagai atau
        juga tidak akan telah sudah ia dia mereka kami kita saya ada karena bahwa tetapi para sebuah
        tersebut dapat apa siapa bagaimana mengapa""",
    "it": """il lo la i gli le un uno una di a da in con su per tra fra del dello della dei
        degli delle al allo alla ai agli alle dal dalla dai nel nella nei nelle sul sulla e ed o che chi cui
        non si è sono era fu ha hanno essere ma come anche più se suo sua loro questo questa ci ne cosa dove
        quando perché quale l""",
    "ja": """の に は を た が で て と し れ さ も な い か や へ だ です ます ある いる する から まで より
        こと この その これ それ という として ない""",
    "no": """og i å at det den de en et ei er var til på av for med som der ikke har hadde
        ble blir fra om ved men eller han hun jeg vi du seg sin sitt sine kan skal vil etter også denne
        dette disse hva hvem hvor hvordan hvorfor når noen mye mellom""",
    "fa": """و در به از که این آن را با برای است بود شد شده هستند یک تا بر هم نیز یا اما خود او
        ما آنها می ها های هر چه چرا کجا چگونه""",
    "pl": """i a w we z ze na do od po o u za przez dla przy się nie to jest są był była było
        były być że aby ale lub oraz czy jako także też tylko ten ta te tego tym jego jej ich który która
        które co kto jak gdzie kiedy dlaczego""",
    "pt": """o a os as um uma uns umas de do da dos das em no na nos nas ao aos à às por
        pelo pela para com sem entre sobre e ou que se não é são foi foram era ser tem há mas como mais
        também seu sua seus suas ele ela eles este esta isso quem qual onde quando""",
    "ro": """și şi în de la a al ale ai cu pe din pentru prin după între un o unui unei că să
        se nu este sunt era fost fi au are sau dar ca mai care cel cea lui lor el ea acest această ce cine
        cum unde când""",
    "ru": """и в во на с со к по из от до за о об у для при не ни а но или что как это этот эта
        эти то так также же бы ли он она оно они его её ее их я мы вы был была было были быть есть который
        которая которые кто где когда почему какой""",
    "es": """el la los las lo un una unos unas de del a al en con por para sin sobre entre
        desde hasta y e o u que se no es son fue fueron era ser está están ha han hay pero como más también
        si ya su sus le les me él ella este esta estos estas ese esa qué quién cuál cuáles cómo dónde cuándo
        cuando donde""",
    "sv": """och i att det den de en ett är var till på av för med som där inte har hade blev
        blir från om vid men eller han hon jag vi du sig sin sitt sina kan ska efter också även denna detta
        dessa vad vem hur varför när mellan""",
    "th": """ที่ และ ใน ของ เป็น การ มี ได้ ว่า จะ ให้ ไม่ กับ จาก โดย ซึ่ง นี้ นั้น หรือ แต่ ก็ คือ เพื่อ""",
    "tr": """ve bir bu şu o da de ile için gibi kadar en daha çok ama ancak veya ya ki mi mı
        ise olarak olan olduğu sonra önce göre her ben sen biz onun değil ne nasıl neden nerede kim
        hangi""",
}


def function_words(language: str) -> frozenset[str]:
    """By the language's code or name; empty for one with no list."""
    return frozenset(_FUNCTION_WORDS.get(spoken_code(language), "").split())


def detect_language(corpus: Corpus) -> str | None:
    """The code of the language whose function words make up most tokens, or None below `MIN_SHARE`."""
    return language_of_words(corpus.words.names, corpus.frequencies, len(corpus.tokens))


def language_of_words(words: Sequence[str], frequencies: np.ndarray, total: float) -> str | None:
    """`detect_language` for a vocabulary, from its most frequent word, with `total` tokens in all."""
    counts = dict(zip(words[:_FREQUENT], frequencies[:_FREQUENT].tolist(), strict=True))
    found = {code: sum(counts.get(word, 0) for word in function_words(code)) for code in _FUNCTION_WORDS}
    best = max(found, key=lambda code: (found[code], code == "en"))
    return best if found[best] >= MIN_SHARE * total else None


def casing_for(language: str | None, texts: Sequence[bytes]) -> Casing:
    """Turkish and Azerbaijani pair I with ı. With no language named, they are told by how common ı is."""
    if language:
        return "turkish" if language in ("tr", "az") else "lower"
    dotless = sum(text.count("ı".encode()) for text in texts if not text.isascii())
    return "turkish" if dotless > _DOTLESS_SHARE * sum(map(len, texts)) else "lower"


def has_stemmer(language: str) -> bool:
    """Whether Snowball has one. Some languages lack it, as Chinese does."""
    try:
        Stemmer.Stemmer(language_code(language))
    except KeyError:
        return False
    return True
