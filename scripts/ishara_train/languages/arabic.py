"""The Arabic manual alphabet, with the labels of the ArSL2018 and ArSL21L data sets."""

from ishara.packs.language import Language
from ishara.packs.prompts import Prompts
from ishara_train.languages.profile import Profile, letter

LETTERS = {
    "aleff": letter("ا", "أَلِف"),
    "bb": letter("ب", "بَاء"),
    "taa": letter("ت", "تَاء"),
    "thaa": letter("ث", "ثَاء"),
    "jeem": letter("ج", "جِيم"),
    "haa": letter("ح", "حَاء"),
    "khaa": letter("خ", "خَاء"),
    "dal": letter("د", "دَال"),
    "thal": letter("ذ", "ذَال"),
    "ra": letter("ر", "رَاء"),
    "zay": letter("ز", "زَاي"),
    "seen": letter("س", "سِين"),
    "sheen": letter("ش", "شِين"),
    "saad": letter("ص", "صَاد"),
    "dhad": letter("ض", "ضَاد"),
    "ta": letter("ط", "طَاء"),
    "dha": letter("ظ", "ظَاء"),
    "ain": letter("ع", "عَيْن"),
    "ghain": letter("غ", "غَيْن"),
    "fa": letter("ف", "فَاء"),
    "gaaf": letter("ق", "قَاف"),
    "kaaf": letter("ك", "كَاف"),
    "laam": letter("ل", "لَام"),
    "meem": letter("م", "مِيم"),
    "nun": letter("ن", "نُون"),
    "ha": letter("ه", "هَاء"),
    "waw": letter("و", "وَاو"),
    "yaa": letter("ي", "يَاء"),
    "ya": letter("ى/ئ", "أَلِف مَقْصُورَة"),
    "toot": letter("ة", "تَاء مَرْبُوطَة"),
    "al": letter("ال", "أَلِف لَام"),
    "la": letter("لا", "لَام أَلِف"),
}

PROMPTS = Prompts(
    sign_language="لغة الإشارة العربية",
    invitation="ارفع يدك وابدأ الإشارة",
    hand_seen="أرى يدك",
    come_closer="اقترب أكثر",
    make_sign="قلّد هذه الإشارة",
    chart="الإشارات التي أعرفها",
    finish_hint="أنزل يدك للنطق",
    about_to_speak="سأنطق الآن",
    resume_hint="ارفع يدك للمتابعة",
    spoken="تم النطق",
    about_to_clear="سيُمسح النص",
    keep_hint="ارفع يدك لإبقائه",
    offers="هل تقصد",
    choose_hint="اقبض يدك للاختيار",
    undo="تراجع",
    options="خيارات",
    choose="اختر",
    cancel="إلغاء الكلمة",
    speak="انطق الآن",
    repeat="أعد النطق",
    clear="مسح الكل",
    call_staff="طلب موظف",
    yes_call="نعم، اطلبه",
    confirm_call="هل تريد موظفًا؟",
    staff_called="جارٍ طلب موظف",
    staff_coming="الموظف قادم",
    reply="يقول الموظف",
    out_of_service="خارج الخدمة",
    ask_staff="يرجى سؤال الموظف",
    camera_fault="لا توجد كاميرا",
    speaker_fault="لا يوجد صوت",
    show_screen="اعرض هذا على الموظف",
    other_fault="يحتاج إلى صيانة",
)

_VOWEL_MARKS_AND_TATWEEL = "\u064b\u064c\u064d\u064e\u064f\u0650\u0651\u0652\u0640"

ARSL = Profile(
    Language(
        sign_language="ArSL",
        code="ar",
        direction="rtl",
        font="NotoSansArabic-Bold.ttf",
        voice="ar",
        # Hamza has no sign of its own here: the word list puts it back.
        folds=(
            *((seated, "ا") for seated in "أإآ"),
            ("ؤ", "و"),
            *((unsigned, "") for unsigned in "ء" + _VOWEL_MARKS_AND_TATWEEL),
        ),
        prompts=PROMPTS,
    ),
    word="[ء-غف-ي]+",
    signs=LETTERS | {written: sign for sign in LETTERS.values() for written in sign.written},
)
