"""What the visitor can do just now, the likeliest first."""

from ishara.core.view import Option, View


def menu_for(view: View, may_call: bool) -> tuple[Option, ...]:
    menu = [Option("offer", offer) for offer in view.offers]
    if view.word:
        menu += [Option("speak"), Option("cancel")]
    elif menu:
        menu.append(Option("cancel"))
    elif view.message:
        menu += [*[Option("repeat")] * view.has_voice, Option("clear")]
    menu += [Option("next_pack", name) for name in view.other_languages[:1]]
    return (*menu, *[Option("call_staff")] * may_call)
