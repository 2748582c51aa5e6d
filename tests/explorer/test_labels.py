from pathlib import Path

from semspace import explorer
from semspace.errors import restate, speaking
from semspace.explorer.fields import LABELS, OWN_LABELS, Form


def test_a_message_names_a_field_by_its_label():
    with speaking(Form("change")):
        said = restate("give fewer --periods, another -n or a lower --min-count")
    assert said == "give fewer “Periods”, another “Words to rank” or a lower “min count” setting"


def test_every_label_is_on_the_page():
    views = Path(explorer.__file__).with_name("static") / "views"
    page = "".join(path.read_text(encoding="utf-8") for path in views.glob("*.js"))
    labels = [label for form in (LABELS, *OWN_LABELS.values()) for label in form.values()]
    assert not [label for label in labels if f'"{label}' not in page]
