"""Photos in the solver, of scenes that Kibitz draws."""

import base64
import io

import pytest

from kibitz.rummikub.vision.synthetic.scenes import draw_plainly
from tests.web.rummikub_page import button, expect, key, middle, press, visit

SEND = """([target, type, photo]) => {
  const data = new DataTransfer();
  data.items.add(new File([Uint8Array.from(atob(photo), (byte) => byte.charCodeAt(0))], "a.jpg"));
  const event = type === "paste"
    ? new ClipboardEvent(type, { clipboardData: data, bubbles: true })
    : new DragEvent(type, { dataTransfer: data, bubbles: true });
  document.querySelector(target).dispatchEvent(event);
}"""


def jpeg(rows):
    file = io.BytesIO()
    draw_plainly([row.split() for row in rows.split(",")]).save(file, "JPEG", quality=90)
    return file.getvalue()


def photograph(phone, label, photo):
    with phone.expect_file_chooser() as camera:
        button(phone, label).tap()
    assert camera.value.element.get_attribute("capture") == "environment"
    camera.value.set_files({"name": "photo.jpg", "mimeType": "image/jpeg", "buffer": photo})


def read(page, rows):
    expect(page.locator(".rk-findings strong")).to_contain_text(f"{len(rows.split())} tiles")


def tiles(page, label):
    """The rows that the solver holds, in no order."""
    return {row.strip() for row in page.get_by_label(label).input_value().split(",")}


def mark(page, name):
    return page.get_by_role("group", name="Tiles read").get_by_role("button", name=name).first


def test_eight_taps_lead_to_the_advice_and_one_photo_to_the_next(phone):
    visit(phone, "solver")
    phone.evaluate("taps = 0; addEventListener('pointerdown', () => taps++, true)")
    rack, table = "r6 k9 b12 o4 k2", "r3 r4 r5, k8 b8 o8"
    phone.get_by_label("I have opened").tap()
    for label, rows in ("Photograph my rack", rack), ("Photograph the table", table):
        photograph(phone, label, jpeg(rows))
        read(phone, rows)
    button(phone, "Advice").tap()
    expect(phone.locator(".rk-caption")).to_contain_text("Wins")
    in_the_camera = 2 * 2  # the shutter, and "use this photo"
    assert phone.evaluate("taps") + in_the_camera <= 8

    press(phone, "Most tiles")
    expect(phone.locator(".rk-caption")).to_contain_text("Play 1 tile")
    press(phone, "Accept, next turn")
    table = "r3 r4 r5 r6 r7, k8 b8 o8 r8"
    photograph(phone, "Photograph the table", jpeg(table))
    expect(phone.locator(".rk-is-new")).to_have_count(2)
    expect(mark(phone, "red 7")).to_have_accessible_name("red 7, new")
    press(phone, "Done")
    expect(phone.locator(".rk-table .rk-marked")).to_have_count(2)
    press(phone, "Advice")
    expect(phone.get_by_role("group", name="Players")).to_contain_text("12 tiles")


@pytest.mark.slow
def test_tiles_are_corrected_removed_and_added_and_a_second_photo_adds_the_rest(phone):
    visit(phone, "solver")
    photograph(phone, "Photograph the table", b"no picture")
    expect(phone.get_by_role("alert")).to_be_in_viewport()
    first = "b4 b5 b6 b7, k9 o9 r9"
    photograph(phone, "Try again", jpeg(first))
    read(phone, first)
    mark(phone, "orange 9").tap()
    button(phone.locator(".rk-camera"), "blue").tap()
    mark(phone, "blue 5").tap()
    press(phone, "Remove")
    expect(phone.locator(".rk-findings")).to_contain_text("lacks")
    ends = [middle(mark(phone, name)) for name in ("blue 4", "blue 6")]
    phone.touchscreen.tap(*((a + b) / 2 for a, b in zip(*ends, strict=True)))
    key(phone, "j")

    photograph(phone, "Add a photo", jpeg("b6 b7 b4, r11 r12 r13"))
    expect(phone.locator(".rk-is-counted")).to_have_count(3)
    press(phone, "Done")
    expect(phone.locator(".rk-table .rk-tile")).to_have_count(10)
    assert tiles(phone, "Type the table") == {"b4 j=b5 b6 b7", "k9 b9 r9", "r11 r12 r13"}


@pytest.mark.slow
def test_a_desktop_drops_and_pastes(page):
    visit(page, "solver")
    for target, kind, rows in (".rk-rack", "drop", "k1 r8 b3"), ("body", "paste", "o4 o5 o6 o7"):
        page.locator(target).wait_for()
        page.evaluate(SEND, [target, kind, base64.b64encode(jpeg(rows)).decode()])
        read(page, rows)
        press(page, "Done")
    assert tiles(page, "Type your rack") == {"k1 r8 b3"}
    assert tiles(page, "Type the table") == {"o4 o5 o6 o7"}
