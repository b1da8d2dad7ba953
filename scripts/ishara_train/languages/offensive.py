"""Words that a public terminal must never offer or correct into: obscenities, slurs and sexual terms.

A signer who spells one still gets it. Barring a harmless word only loses an offer, so the patterns err wide.
Each is a regular expression for a whole word. They are model-written and no native speaker has checked them.
"""

import re
import unicodedata

_ENGLISH_ANYWHERE = r"""
    f+u+c+k fck shit cunt nigg bitch whor(e|ing) slut porn penis vagin dildo masturb orgasm ejacul
    blowjob handjob asshole arsehole dickhead jizz fagg bollock p(a?e)doph molest incest(?!o) douche
    bastard erotic
"""
_ENGLISH_BEGINNINGS = r"""
    wank twat piss turd(s|$) tit(s$|t) boob clit testic scrot circumcis foreskin genital sodom(y|i)
    fellat cunnil hentai gangbang cumm(?!in[sg]s?$) cumsh cocksu retard(?!ant) spaz spastic trann(y|ie)
    shemale prostitut brothel bestial necrophil nympho perver fetish bondage nipple nud(e|is|it)
    sex(?!t[aeou]) rap(ist|ing$) damn goddam crap jackass dumbass smartass badass kickass asshat asswipe
    fatass bugger wetback raghead towelhead darkie negr(o|ess) mulatt squaw$ nazi hitler masterbat
    vibrator butth buttp cuck(s|old|$) skank scumbag imbecil moron idiot cretin midget crippl(e$|es$)
    deafmute lesbo pervs?$
"""
_ENGLISH_WHOLE = r"""
    ass arse anal anus rectum butt booty dick cock prick pussy pussies cum cumming semen sperm boner
    horny horniest erection orgy orgies rape raped milf smut kinky naked topless panties pube pubic
    vulva labia dong schlong pecker knob bellend tosser tit teat fanny poon muff minge snatch hooker ho
    hoe thot pimp slag shag shagged shagging hump humping fap fapping bdsm nsfw xxx xx threesome
    stripper fart farted farting poo poop pooped pooping pee peed peeing fag dyke dike homo queer sissy
    coon spic chink gook kike jap paki wop dago wog yid kraut gypsy gypsies honky redneck redskin kaffir
    coolie abo kkk dumb dummy dummies stupid loser freak ugly fatty suck sucked sucker screwed fuk fuc
    fcking fkn effing frigging freaking wtf stfu gtfo omfg lmfao lmao af ffs fu mofo bs sob biatch pedo
    paedo tard libtard hell aryan bbw breast bum busty crotch dammit fecal fingering intercourse jerk
    junkie klan lolita lube playboy puss scum screwing sucking tramp trashy viagra weirdo
"""
# In the word lists, these carry endings such as -র, -দের and ـها.
_BANGLA_BEGINNINGS = r"""
    চুদ চোদ(?!্দ) চুত মাদারচ বাইনচ বাঞ্চো বানচো বোকাচো খানকি খানকী মাগি মাগী বেশ্যা পতিতা রেন্ডি ছিনাল
    হারামি হারামী হারামজাদ হারামখোর জারজ বেজন্মা কুত্তা কুত্তি শুয়োর শুয়র শুওর শূয়র শূয়োর ভোদা পুটকি
    পোঁদ পোদ(?!্) পাছা গান্ডু গাণ্ডু ল্যাওড়া লেওড়া বাঁড়া ধোন(?!ি) নুনু যোনি যোনী যৌন সেক্স পর্ন পর্ণো
    ধর্ষ বীর্য হস্তমৈথুন মৈথুন সঙ্গম নগ্ন ন্যাংট ল্যাংট নেংট লেংট উলঙ্গ মালাউন কাফের কাফির আবাল লুচ্চা
    লুইচ্চা বদমা নটী নটি(?!ং|ক|ফ) স্তন লিঙ্গ ছাগু বলদ হিজড়া হিজরা
"""
_BANGLA_WHOLE = "বাল বালের বালটা শালা শালার শালারা শালী শালি গুদ গুদে গুদের মাই গু হোগা হোগার চটি বোবা"
_ARABIC_STEMS = r"""
    كس كسم طيز زب(?!ون|ائن) زبر اير نيك ينيك تنيك انيك نايك منيك منيوك متناك تتناك يتناك شرموط شراميط
    شرمط قحب قحاب عاهر عواهر عهر داعر دعار مومس عرص معرص خول لوطي لواط سحاق مخنث ديوث قواد زاني زنا زنى
    سكس سكسي جنسي(?![ةه]|ات) اباحي بورن قضيب مهبل بظر شرج شرجي خصي بزاز ثدي نهد حلمة شهو[ةت] استمناء
    اغتصاب اغتصب مضاجع نكاح عاري خرا خراء خرى زق بعبوص لبو[ةه] زامل زنجي زنوج كافر كفار رافضي روافض حقير
    سافل وسخ قذر غبي اغبياء احمق حمقى حمار حمير كلب كلاب خنزير خنازير لعن[ةه] لعين ملعون يلعن تبا اطرش
    اخرس ابكم
"""


def _any_of(patterns: str) -> str:
    return f"(?:{'|'.join(unicodedata.normalize('NFC', patterns).split())})"


_ENGLISH = (
    f".*{_any_of(_ENGLISH_ANYWHERE)}.*|{_any_of(_ENGLISH_BEGINNINGS)}.*"
    f"|(?!spices$){_any_of(_ENGLISH_WHOLE)}(?:s|es)?"
)
_BY_LANGUAGE = {
    "en": _ENGLISH,
    "bn": f"{_any_of(_BANGLA_BEGINNINGS)}.*|{_any_of(_BANGLA_WHOLE)}",
    "ar": f"[وف]?(?:يا|ال|بال|لل|ب|ل)?{_any_of(_ARABIC_STEMS)}(?:ة|ه|ها|هم|ك|كم|ي|ية|ات|ين|ون|ا|تك|تها)?",
}
_ALEF_FORMS = str.maketrans("أإآ", "ااا")


def is_offensive(word: str, language_code: str) -> bool:
    return re.fullmatch(_BY_LANGUAGE[language_code], word.lower().translate(_ALEF_FORMS)) is not None
