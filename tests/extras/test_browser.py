"""The report in a real browser."""

import shutil
from contextlib import contextmanager

import polars as pl
import pytest
import toy
from playwright.sync_api import expect, sync_playwright

import senseshift

HOSTILE = "</script><img/src=x/onerror=alert(1)>"
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    assert chromium, "These tests need Chromium on the PATH."
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@contextmanager
def opened(browser, folder, link="", width=1300):
    """Afterwards, checks that the page logged nothing and asked for nothing but itself."""
    page, trouble = browser.new_page(viewport={"width": width, "height": 800}), []
    address = (folder / "report.html").as_uri()
    for event in ("console", "pageerror", "dialog"):
        page.on(event, lambda message: trouble.append(str(message)))
    page.on(
        "request", lambda request: request.url.startswith(address) or trouble.append(request.url)
    )
    page.goto(address + link)
    yield page
    page.close()
    assert trouble == []


def listed(page):
    return page.locator("#words a").all_inner_texts()


def test_search_sort_and_open_by_keyboard(browser, result, result_folder):
    scored = result.table.filter(status="scored")
    with opened(browser, result_folder) as page:
        expect(page.locator("h1")).to_contain_text(f"{scored['changed'].sum()} of 51 words changed")
        assert listed(page) == scored["word"].head(20).to_list()
        page.get_by_role("button", name="Word").press("Enter")
        assert listed(page) == sorted(scored["word"])[:20]
        page.get_by_role("button", name="Word").press("Enter")
        page.get_by_role("button", name="Next").press("Enter")
        assert listed(page) == sorted(scored["word"], reverse=True)[20:40]

        page.get_by_label("Search").press_sequentially("SH")
        assert listed(page) == ["ship", "sheep"]
        page.keyboard.press("Enter")
        expect(page.locator("#word")).to_have_text("ship")
        expect(page.locator("#word")).to_be_focused()
        assert page.url.endswith("#word=ship")
        assert set(page.locator("#panel mark").all_inner_texts()) == {"ship"}
        assert (page.inner_text("#new").strip(), page.inner_text("#lost").strip()) == (
            "radar",
            "lute",
        )


def test_a_link_opens_its_word_on_a_narrow_screen_and_in_print(browser, result_folder):
    with opened(browser, result_folder, "#word=cow", width=340) as page:
        expect(page.locator("#word")).to_have_text("cow")
        expect(page.locator("#word")).to_be_in_viewport()
        assert page.evaluate("document.documentElement.scrollWidth") <= 340
        page.emulate_media(media="print")
        expect(page.locator("#search")).to_be_hidden()
        expect(page.locator("#methods")).to_be_visible()


def test_a_timeline_plots_two_words(browser, timeline, tmp_path):
    timeline.save(tmp_path)
    with opened(browser, tmp_path, "#word=lute") as page:
        expect(page.locator("#panel .trajectory circle")).to_have_count(5)
        page.fill("#one", "mouse")
        page.fill("#other", "desk")
        shown = [float(p.split(": ")[1]) for p in page.inner_text("#similarity-text").split("; ")]
    exact = [p["similarity"] for p in timeline.explain("mouse", other="desk").to_dict()["periods"]]
    assert shown == pytest.approx(exact, abs=0.02)


@pytest.mark.parametrize("method", ["default", "schme"])
def test_vectors_say_that_they_are_untested(browser, result, tmp_path, method):
    spaces = (senseshift.Space(space.words, space.matrix) for space in result.spaces)
    senseshift.compare(*spaces, method=method, output=tmp_path / "out")
    with opened(browser, tmp_path / "out") as page:
        expect(page.locator("h1")).to_contain_text("untested")
        expect(page.locator(".verdict")).to_contain_text("untested")


def test_users_text_stays_text(browser, tmp_path):
    paths = tmp_path / "<b>old&amp;.csv", tmp_path / "new.csv"
    for path, texts in zip(paths, (toy.old_texts(), toy.new_texts()), strict=True):
        texts = [
            t.replace(". ", "\n").replace("mouse", HOSTILE).replace("The", "שלום") for t in texts
        ]
        pl.DataFrame({"title": HOSTILE, "text": texts}).write_csv(path)
    senseshift.compare(*paths, pretokenized=True, output=tmp_path / "out", **toy.SMALL)
    with opened(browser, tmp_path / "out") as page:
        page.locator("#words a", has_text=HOSTILE).click()
        page.reload()
        expect(page.locator("#word")).to_have_text(HOSTILE)
        expect(page.locator("#panel mark").first).to_have_text(HOSTILE)
        expect(page.locator("#panel cite").first).to_contain_text(HOSTILE)
        expect(page.locator("h1")).to_contain_text("<b>old&amp;.csv")
        expect(page.locator("blockquote p").first).to_have_css("direction", "rtl")
        expect(page.locator("img, h1 b")).to_have_count(0)
