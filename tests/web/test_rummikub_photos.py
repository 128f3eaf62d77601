"""Photos in the Solver, of scenes that Kibitz draws."""

import base64
import io

import pytest

from kibitz.rummikub.vision.synthetic.scenes import draw_plainly
from tests.rummikub.vision.test_scanning import screenshot
from tests.web.rummikub_page import button, expect, follow, key, middle, press
from tests.web.test_screens import faults
from tests.web.walk import settle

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
        phone.get_by_text(label, exact=True).tap()
    asked = [camera.value.element.get_attribute(name) for name in ("capture", "accept")]
    assert asked == ["environment", "image/*"]  # Firefox opens the camera for nothing else
    camera.value.set_files({"name": "photo.jpg", "mimeType": "image/jpeg", "buffer": photo})
    expect(phone.locator(".rk-photo")).to_be_visible()
    settle(phone)


def with_one_ink_a_colour(route):
    """Which inks look alike is the reader's judgement, and tested with it."""
    scan = route.fetch(headers={"Content-Type": "image/jpeg"}).json()
    for tile in scan["tiles"]:
        tile["ink"] = "kbor".index(tile["tile"][0])
    route.fulfill(json=scan)


def tiles(page, label):
    """The rows that the Solver holds, in no order."""
    return {row.strip() for row in page.get_by_label(label).input_value().split(",")}


def mark(page, name):
    return page.get_by_role("group", name="Tiles read").get_by_role("button", name=name).first


def test_one_picture_and_four_taps_lead_to_the_advice(phone):
    follow(phone, "r10 k2 b5 o13", "r6-8, k11 j o11")
    screenshot().save(file := io.BytesIO(), "JPEG", quality=95)
    phone.evaluate("taps = 0; addEventListener('pointerdown', () => taps++, true)")
    photograph(phone, "Photo", file.getvalue())
    expect(mark(phone, "red 9")).to_have_accessible_name("red 9, table, new")
    press(phone, "Advice")
    expect(phone.locator(".rk-caption")).to_contain_text("Wins")
    in_the_camera = 2  # the shutter, and "use this photo"
    assert phone.evaluate("taps") + in_the_camera == 4
    expect(phone.locator(".rk-caption")).to_contain_text("P2 laid")
    assert tiles(phone, "Type your rack") == {"r10 k2 b5 o13 b11"}


@pytest.mark.slow
def test_an_unclear_join_is_asked_about(phone):
    def unsure(route):
        rows = [["o4", "o5", "o6"]]
        choices = [{"text": "Once", "rows": rows}, {"text": "Twice", "rows": rows * 2}]
        question = {"text": "How often is it there?", "choices": choices}
        route.fulfill(json={**route.fetch().json(), "question": question})

    follow(phone)
    phone.route("**/rummikub/join", unsure)
    photograph(phone, "Photograph the table", jpeg("o4 o5 o6, k1 k2 k3"))
    expect(button(phone, "Done")).to_be_disabled()
    press(phone, "Twice", "Done")
    expect(phone.get_by_label("Type the table")).to_have_value("o4 o5 o6, o4 o5 o6")


@pytest.mark.slow
def test_tiles_are_corrected_removed_and_added_and_a_second_photo_adds_the_rest(phone):
    follow(phone)
    photograph(phone, "Photograph the table", b"no picture")
    expect(phone.get_by_role("alert")).to_be_in_viewport()
    phone.route("**/rummikub/scan?*", with_one_ink_a_colour)
    photograph(phone, "Try again", jpeg("b4 b5 b6 b7, k9 o9 r9, o1 o2 o3"))
    mark(phone, "orange 9").tap()
    key(phone, "b9")
    expect(mark(phone, "blue 2")).to_be_visible()
    press(phone, "Only that one")
    mark(phone, "blue 5").tap()
    press(phone, "Remove")
    expect(phone.locator(".rk-is-broken")).not_to_have_count(0)
    mark(phone, "blue 5").tap()
    key(phone, "j")

    photograph(phone, "Add a photo", jpeg("k9 b9 r9, o1 o2 o3, r11 r12 r13"))
    expect(phone.locator(".rk-is-seen")).to_have_count(6)
    press(phone, "Done")
    rows = {"b4 j=b5 b6 b7", "k9 b9 r9", "o1 o2 o3", "r11 r12 r13"}
    assert tiles(phone, "Type the table") == rows


@pytest.mark.slow
def test_a_desktop_drops_and_pastes_and_adds_a_tile_in_a_gap(page):
    follow(page)
    page.evaluate(SEND, [".rk-rack", "drop", base64.b64encode(jpeg("k1 r8 b3")).decode()])
    press(page, "Done")
    page.evaluate(SEND, ["body", "paste", base64.b64encode(jpeg("o4 o5 o6, k1 k2 k3 k4")).decode()])
    (x, y), (next_x, _) = (middle(mark(page, name)) for name in ("orange 5", "orange 6"))
    page.mouse.click(2 * next_x - x, y)
    expect(button(page, "Done")).to_be_disabled()
    key(page, "o7")
    press(page, "Done")
    assert tiles(page, "Type your rack") == {"k1 r8 b3"}
    assert tiles(page, "Type the table") == {"o4 o5 o6 o7", "k1 k2 k3 k4"}


@pytest.mark.slow
def test_axe_finds_nothing_in_a_photo_the_advice_or_a_sheet(phone):
    follow(phone, "r6 k9 b12", "r3-5")
    photograph(phone, "Photo", jpeg("r3 r4 r5, k8 b8 o8"))
    mark(phone, "red 4").tap()
    found = faults(phone)
    press(phone, "Advice")
    found += faults(phone)
    phone.locator(".rk-assumed").tap()
    found += faults(phone)
    press(phone, "Close", "Players")
    assert found + faults(phone) == []
