"""The report and the explorer in a real browser, by clicks and keys."""

import re
import shutil
from contextlib import contextmanager
from dataclasses import replace
from urllib.parse import urlsplit
from xml.etree import ElementTree

import polars as pl
import pytest
import toy
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

import senseshift
from senseshift.study.study import Study

HOSTILE = "</script><img/src=x/onerror=alert(1)>"
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    assert chromium, "These tests need Chromium on the PATH."
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@contextmanager
def opened(browser, address, link="", width=1366, height=650, refusals=False):
    """Afterwards, checks that the page logged nothing and asked nobody else for anything."""
    size, trouble = {"width": width, "height": height}, []
    page = browser.new_context(
        viewport=size, permissions=["clipboard-read", "clipboard-write"]
    ).new_page()
    address = address if isinstance(address, str) else (address / "report.html").as_uri()
    own = address.partition("?")[0], "blob:"
    for event in ("console", "pageerror", "dialog"):
        page.on(event, lambda message: trouble.append(str(message)))
    page.on("request", lambda request: request.url.startswith(own) or trouble.append(request.url))
    # A page's first route takes hold a moment late, and a request may slip past it.
    page.route("**/never-asked", lambda route: route.abort())
    page.goto(address + link)
    expect(page.locator("#words a").first).to_be_attached()
    yield page
    page.context.close()
    assert [t for t in trouble if not (refusals and "Failed to load resource" in t)] == []


@contextmanager
def explored(browser, folder, link="", **options):
    with (
        senseshift.load(folder).serve(browser=False, wait=False) as server,
        opened(browser, server.url, link, **options) as page,
    ):
        yield page


def settled(page):
    expect(page.locator("[aria-busy]")).to_have_count(0)
    return page


def assert_accessible(page):
    violations = Axe().run(settled(page)).response["violations"]
    assert [(v["id"], v["nodes"][0]["html"]) for v in violations] == []


def listed(page):
    return page.locator("#words a").all_inner_texts()


def unfold(page, title):
    (fold := page.locator(f'[data-fold="{title}"]')).locator("> summary").click()
    return fold


def search(page, text):
    page.get_by_label("Search").fill(text)
    page.keyboard.press("Enter")


@pytest.fixture(scope="module")
def groups(tmp_path_factory):
    """With few panels, a rare word inside another, and a word too rare to test."""
    extra = ["The Soil of the cow isn’t a pig."] * 3 + ["Oil.", "Yak cow pig. " * 6]
    rows = [(1, era, "x", f"{t} {n}") for era in ("Early", "Late") for n, t in enumerate(extra * 2)]
    table = pl.concat(
        [toy.table(), pl.DataFrame(rows[:-2] + rows[-1:], toy.table().schema, orient="row")]
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("senseshift.store.findings.FEATURED", 3)
        options = {"by": "era", "groups": "Early,Late", "keep_repeats": True, "title": "Toy & co"}
        senseshift.compare(
            table, output=(out := tmp_path_factory.mktemp("out")), **options, **toy.SMALL
        )
    return out


def test_the_list_by_keyboard_and_its_state_in_the_address(browser, result, result_folder):
    scored = result.table.filter(status="scored")
    with opened(browser, result_folder) as page:
        expect(page.locator("#headline")).to_contain_text(f"{scored['changed'].sum()} of 51 words")
        expect(page.get_by_role("button", name="Next")).to_be_in_viewport(ratio=1)
        assert listed(page) == scored["word"].head(50).to_list()
        assert_accessible(page)
        page.get_by_role("button", name="Word", exact=True).press("Enter")
        assert listed(page) == sorted(scored["word"])[:50]
        page.get_by_role("button", name="Next").press("Enter")
        assert listed(page) == [max(scored["word"])]

        page.get_by_label("Search").press_sequentially("SH")
        assert listed(page) == ["sheep", "ship"]
        for key in ("ArrowDown", "ArrowDown", "Enter"):
            page.keyboard.press(key)
        expect(page.locator("#panel mark").first).to_have_text("ship")
        assert_accessible(page)
        page.reload()
        expect(page.locator("#word")).to_have_text("ship")
        assert (listed(page), page.input_value("#search")) == (["sheep", "ship"], "SH")

        neighbor = unfold(page, "Neighbours").locator(".words a").first
        name = neighbor.inner_text()
        neighbor.click()
        expect(page.locator("#panel mark").first).to_have_text(name)
        page.go_back()
        expect(page.locator("#words [aria-current]")).to_have_text("ship")
        expect(neighbor).to_be_visible()
        assert_accessible(page)
        page.go_back()
        expect(page.locator("#headline")).to_be_visible()
        expect(page.locator("#panel, #words [aria-current]").locator("visible=true")).to_have_count(
            0
        )


def test_no_search_is_a_dead_end(browser, groups):
    with opened(browser, groups, "#word=MOUSE") as page:
        expect(page.locator("h1")).to_have_text("Toy & co")
        expect(page.locator("#word")).to_have_text("mouse")
        assert_accessible(page)
        search(page, "oil")
        expect(page.locator("#word")).to_have_text("oil")
        expect(page.locator("#evidence")).to_contain_text("Too rare")
        expect(page.locator("#evidence tr", has_text="Early").locator("td")).to_have_text("2")
        expect(page.locator("#more")).to_contain_text("senseshift concordance DIR oil")
        search(page, "radar")
        expect(page.locator("#evidence > p").first).to_contain_text("Not in Early")
        expect(page.locator("#evidence mark").first).to_have_text("radar")
        search(page, "Isn’t")
        expect(page.locator("#evidence mark").first).to_have_text("isn’t")
        search(page, "yak")
        expect(page.locator("#words tbody tr").first).to_contain_text("untested")
        page.get_by_label("Search").fill("")
        page.get_by_label("Show", exact=True).select_option("flagged")
        flagged = listed(page)
        page.get_by_label("Show", exact=True).select_option("")
        assert "soil" in flagged and not set(flagged) & set(listed(page))
        page.get_by_label(f"Show {len(flagged)} flagged").check()
        expect(page.locator("#shown")).to_contain_text(
            f"of {senseshift.load(groups).table['score'].count()}"
        )
        search(page, "zebra")
        expect(page.locator("#evidence > p").first).to_contain_text("not among the words")
        page.get_by_text("What the figures mean").last.click()
        expect(page.locator("#terms dt").locator("visible=true")).to_contain_text(
            ["Vote", "Effect", "q"]
        )


def test_copying_saving_and_printing(browser, result_folder):
    with opened(browser, result_folder, "#word=mouse") as page:
        quote = page.locator("#evidence blockquote").first
        quote.get_by_role("button", name="Copy").click()
        text, source = (quote.locator(part).inner_text() for part in ("p", "cite"))
        assert page.evaluate("navigator.clipboard.readText()") == f"“{text}” ({source})"
        with page.expect_download() as saved:
            unfold(page, "The shares as a chart").get_by_role("button", name="Save figure").click()
        assert saved.value.suggested_filename == "mouse-senses.svg"
        legend = page.locator(".legend li").all_inner_texts()
        assert {"100%", *legend} <= {*ElementTree.parse(saved.value.path()).getroot().itertext()}

        page.emulate_media(media="print")
        for hidden in ("#list", "#methods", "#evidence .tool"):
            expect(page.locator(hidden).first).to_be_hidden()
        expect(page.locator("#evidence blockquote").last).to_be_visible()
        page.emulate_media(media="screen")
        page.get_by_role("link", name="Overview").click()
        page.locator("#methods button").click()
        assert page.evaluate("navigator.clipboard.readText()").startswith("We compared")
        with page.expect_download() as saved:
            page.locator("[data-name=overview] button").click()
        assert saved.value.path().read_bytes().startswith(b"\x89PNG")


def test_a_long_timeline_on_a_phone(browser, tmp_path):
    result = senseshift.timeline(toy.decades(), by="year", every=5, output=tmp_path, **toy.SMALL)
    with opened(browser, tmp_path, "#word=lute", width=320) as page:
        expect(page.locator("#word")).to_be_in_viewport()
        expect(page.locator("#panel .caveat")).to_be_in_viewport(ratio=1)
        trajectory = unfold(page, "Trajectory")
        expect(trajectory.locator("circle")).to_have_count(10)
        expect(trajectory.locator("text", has_text="?")).to_have_count(2)
        assert page.evaluate("document.documentElement.scrollWidth") <= 320
        sizes = "texts => texts.map(t => parseFloat(getComputedStyle(t).fontSize) * t.getCTM().a)"
        assert min(page.locator("#panel svg text:visible").evaluate_all(sizes)) > 11.5
        assert_accessible(page)

        page.get_by_label("Show", exact=True).select_option(label="Marked at 1930–1934")
        assert listed(page) == result.table.filter(change_point=1930)["word"].to_list() != []
        page.get_by_role("link", name="Overview").click()
        expect(page.locator("#similarity-plot circle")).to_have_count(12)
        page.fill("#one", "mouse")
        page.fill("#other", "desk")
        shown = [float(p.split(": ")[1]) for p in page.inner_text("#similarity-text").split("; ")]
    exact = [p["similarity"] for p in result.explain("mouse", other="desk").to_dict()["periods"]]
    assert shown == pytest.approx(exact, abs=0.02)


@pytest.mark.parametrize("method", ["default", "schme"])
def test_vectors_say_that_they_are_untested(browser, result, tmp_path, method):
    spaces = (senseshift.Space(space.words, space.matrix) for space in result.spaces)
    senseshift.compare(*spaces, method=method, output=tmp_path)
    with (opened if method == "schme" else explored)(browser, tmp_path) as page:
        expect(page.locator("#headline")).to_contain_text("untested")
        expect(page.locator("#words td").get_by_text("no", exact=True)).to_have_count(0)
        page.locator("#words a").first.click()
        expect(page.locator("#evidence > p").first).to_contain_text("untested", ignore_case=True)
        assert_accessible(page)


def test_reading_in_the_explorer(browser, out):
    result = senseshift.load(out)
    with explored(browser, out) as page:
        search(page, "the Mouse")
        expect(page.locator("#evidence mark").first).to_have_text("The mouse")
        search(page, "mouse")
        page.get_by_role("link", name="Concordance").click()
        page.locator("select[name=period]").select_option(label="1900 on")
        settled(page).locator("select[name=order]").select_option(label="by right context")
        settled(page).get_by_role("button", name="Further lines").last.click()
        page.reload()
        lines = result.concordance("mouse", period=2, sort="right")
        expect(page.locator("#line-count")).to_have_text(f"51 to 100 of {len(lines)} lines")
        assert page.locator("#lines details").first.get_attribute("data-use") == lines["use"][50]
        with page.expect_download() as saved:
            page.get_by_role("button", name="CSV", exact=True).click()
        assert pl.read_csv(saved.value.path())["use"].equals(lines["use"])

        expect(settled(page).locator("#line-count")).to_contain_text("51 to 100")
        page.locator("#lines summary").first.press("Enter")
        expect(page.locator(".widened blockquote")).to_contain_text(". The ")
        assert_accessible(page)
        page.get_by_label("Where").fill("genre=news")
        page.keyboard.press("Enter")
        expect(page.locator("#evidence .caution")).to_contain_text("no column 'genre'")

        page.get_by_role("link", name="Breakdown").click()
        expect(settled(page).locator("#evidence .caution")).to_contain_text("no column 'genre'")
        page.get_by_label("Where").fill("year=1870..")
        page.keyboard.press("Enter")
        expect(page.locator("#counted")).to_contain_text("60 of 80 documents")
        page.get_by_label("Column").select_option("author")
        row = settled(page).locator(".breakdown tr").nth(1)
        count = row.locator("td").nth(1).inner_text()
        assert_accessible(page)
        row.get_by_role("link").click()
        expect(page.locator("#line-count")).to_contain_text(f"of {count} lines")
        page.get_by_role("link", name="Breakdown").click()
        settled(page).get_by_label("Column").select_option("era")
        settled(page).get_by_role("link", name="Concordance").click()
        expect(settled(page).locator("#lines .sense-of").first).to_be_visible()
        expect(page.locator("#filters .chip")).to_have_count(0)
        cut = "names => names.some(name => name.scrollWidth > name.clientWidth)"
        assert not page.locator(".sense-of").evaluate_all(cut)


def test_tagging_by_keyboard(browser, out):
    with explored(browser, out, "#word=mouse&tab=tagging") as page:
        keys, uses = {}, set()
        for turn in range(12):
            uses.add(settled(page).locator("#use").get_attribute("data-use"))
            sense = (
                "animal"
                if set(page.inner_text("#use")[:-1].split()) & {*toy.WORDS["farm"]}
                else "device"
            )
            if sense in keys:
                page.keyboard.press(keys[sense])
            else:
                keys[sense] = str(3 + len(keys))
                page.keyboard.type("s" + sense + "\n")
            expect(page.locator("#own")).to_contain_text(f"From {turn + 1} tagged use")
        assert len(uses) == 12
        assert_accessible(page)
        before = page.inner_text("#own .finding")
        page.keyboard.press("n")
        expect(page.locator("#own")).to_contain_text("13 drawn at random, and 1 noise")
        settled(page).keyboard.press("u")
        expect(page.locator("#own .finding")).to_have_text(before, use_inner_text=True)

        settled(page).locator("select[name=was]").select_option("animal")
        page.get_by_label("instead").fill(HOSTILE)
        page.keyboard.press("Enter")
        expect(page.locator("#own .sides th[scope=row] bdi").first).to_have_text(HOSTILE)
        page.get_by_role("link", name="Evidence").click()
        expect(page.locator("#evidence h3").first).to_have_text("Your senses")
        expect(page.locator("#words tr", has_text="mouse")).to_contain_text("✎")
    (found,) = senseshift.load(out).label()
    assert (found["random"], found["effect"]) == (12, 1)
    with opened(browser, out, "#word=mouse") as page:
        expect(page.locator(".own .sides th[scope=row] bdi").first).to_have_text(HOSTILE)
        expect(page.locator("img")).to_have_count(0)


def test_users_text_stays_text_and_may_run_right_to_left(browser, tmp_path):
    paths = tmp_path / "<b>old&amp;.csv", tmp_path / "new.csv"
    for path, texts in zip(paths, (toy.old_texts(), toy.new_texts()), strict=True):
        texts = [
            t.replace(". ", "\n").replace("mouse", HOSTILE).replace("The", "שלום") for t in texts
        ]
        pl.DataFrame({"author": HOSTILE, HOSTILE: "x", "text": texts}).write_csv(path)
    senseshift.compare(*paths, pretokenized=True, output=tmp_path / "out", **toy.SMALL)
    for way in (opened, explored):
        with way(browser, tmp_path / "out") as page:
            expect(page.locator("#headline")).to_contain_text("<b>old&amp;.csv")
            page.locator("#words a", has_text=HOSTILE).first.click()
            page.reload()
            expect(page.locator("#word")).to_have_text(HOSTILE)
            expect(page.locator("#panel mark").first).to_have_text(HOSTILE)
            expect(page.locator("#panel cite").first).to_have_text(HOSTILE)
            expect(page.locator("blockquote p").first).to_have_css("direction", "rtl")
            for tab in ("Breakdown", "Tag senses", "Concordance") * (way is explored):
                page.get_by_role("link", name=tab).click()
                expect(settled(page).locator("#evidence")).to_contain_text(HOSTILE)
                expect(page.locator("img, h1 b")).to_have_count(0)
            if way is explored:
                parts = page.locator(".kwic").first.locator("> *").all()
                assert sorted(xs := [part.bounding_box()["x"] for part in parts]) == xs[::-1]
            assert_accessible(page)
            expect(page.locator("img, h1 b")).to_have_count(0)


def test_a_query_is_read_as_the_corpus_was_and_obeys_the_list(browser, groups):
    with opened(browser, groups) as page:
        search(page, "“Cow,”")
        expect(page.locator("#evidence mark").first).to_have_text("cow")
        search(page, "cow-pig")
        assert page.locator("#evidence a").all_inner_texts() == ["cow", "pig"]
        search(page, "har")
        expect(page.locator("#word")).to_have_text("har")
        assert set(page.locator("#evidence a").all_inner_texts()) == {"harbour", "harp", "hay"}

        page.get_by_role("button", name="Word", exact=True).click()
        page.get_by_label("Search").fill("s")
        assert listed(page) == sorted(listed(page)) and listed(page)[0] < "s"
        page.get_by_label("Show", exact=True).select_option("changed")
        assert "mouse" in listed(page) and "ship" not in listed(page)
        page.get_by_label("Search").fill("ship")
        assert listed(page) == []


def test_the_first_screen_and_every_word_has_its_evidence(browser, groups):
    table = senseshift.load(groups).table
    with opened(browser, groups, width=1280, height=800) as page:
        turn = page.locator("#clearest li").first
        expect(turn).to_be_in_viewport()
        expect(page.locator("#tally + .caution")).to_be_in_viewport(ratio=1)
        assert turn.locator("mark").all_inner_texts() == ["mouse", "mouse"]
        expect(page.locator("#words th").last).to_be_in_viewport(ratio=1)
        for link in page.locator("#tally a").all():
            link.click()
            count = link.locator("b").inner_text()
            expect(page.locator("#shown")).to_contain_text(f"of {count}" if int(count) else "None")
        page.get_by_label("Show", exact=True).select_option("new")
        assert len(listed(page)) == len(table.filter(status="new"))

        search(page, table.filter("tested")["word"][-1])
        expect(page.locator(".gauge .limit")).to_be_attached()
        expect(page.locator("#evidence mark:visible")).to_have_count(2)
        assert unfold(page, "Groups of contexts").locator("mark").count() >= 2
        page.reload()
        page.get_by_role("button", name="Skip the list").press("Enter")
        expect(page.locator("#word")).to_be_focused()


def test_back_returns_to_the_place_in_the_list(browser, result_folder):
    with opened(browser, result_folder, height=500) as page:
        page.locator("#words a").nth(40).click()
        place = "document.querySelector('#list .scroll').scrollTop"
        before = page.evaluate(place)
        page.get_by_label("Search").fill("co")
        page.go_back()
        page.wait_for_function(f"() => {place} === {before} && {before} > 0")


def test_back_restores_the_search_of_the_word_before(browser, result_folder):
    with opened(browser, result_folder) as page:
        for word in ("mouse", "ship"):
            search(page, word)
            expect(page.locator("#word")).to_have_text(word)
        page.go_back()
        expect(page.locator("#word")).to_have_text("mouse")
        expect(page.get_by_label("Search")).to_have_value("mouse")


def test_a_quotation_and_the_search_are_a_few_keys_apart(browser, result_folder):
    with opened(browser, result_folder, "#word=mouse") as page:
        page.keyboard.press("/")
        expect(page.get_by_label("Search")).to_be_focused()
        in_quotation = []
        for _ in range(14):
            page.keyboard.press("Tab")
            in_quotation.append(page.evaluate("!!document.activeElement.closest('blockquote')"))
        assert any(in_quotation)


def test_a_slip_gets_suggestions_and_an_odd_address_no_error(browser, out):
    odd = "#word=mouse&show=constructor&sort=constructor&measure=__proto__"
    for way in (opened, explored):
        with way(browser, out, odd, refusals=True) as page:
            expect(page.locator("#evidence mark").first).to_have_text("mouse")
            expect(page.locator("[aria-sort]")).to_have_count(0)
            search(page, "mosue")
            assert listed(page)[0] == "mouse"
            page.locator("#evidence").get_by_role("link", name="mouse").click()
            expect(page.locator("#word")).to_have_text("mouse")


def test_the_list_tells_the_kinds_apart_and_hides_no_figure(browser, by_senses, tmp_path):
    findings = by_senses._study.findings
    kinds = {"fleet": "word_class", "cow": "context"}
    kind = pl.col("word").replace_strict(kinds, default=pl.col("kind"))
    table = findings.table.with_columns(pl.col("^count_.*$") * 1000, kind=kind)
    result = senseshift.Result(Study(replace(findings, table=table), None, {}))
    result.report(tmp_path / "report.html")
    with opened(browser, tmp_path, width=1280) as page:
        bar, uses = (page.locator(f"#words tbody .{n}").first for n in ("mini", "uses"))
        assert bar.bounding_box()["x"] + bar.bounding_box()["width"] <= uses.bounding_box()["x"]
        for key in ("sense", "word_class", "context"):
            page.locator(f"#overview a[href^='#show={key}&']").click()
            assert listed(page) == table.filter(kind=key)["word"].to_list() != []
        expect(page.locator("#words tr", has_text="cow")).to_contain_text("contexts moved")


def test_a_notebook_draws_the_same_panel(browser, result):
    page = browser.new_page()
    page.set_content(result.explain("mouse", collocates=True)._repr_html_())
    frame = page.frame_locator("iframe")
    expect(frame.locator("mark").first).to_have_text("mouse")
    expect(frame.locator("table.collocates")).to_be_visible()
    page.context.close()


def test_the_first_click_after_typing_a_name_tags(browser, out):
    with explored(browser, out, "#word=mouse&tab=tagging") as page:
        page.get_by_label("Tagging as").fill("Bo")
        page.locator(".choices button").first.hover()
        with page.expect_response("**/view/tagging?*"):  # the view is due while the button is down
            page.mouse.down()
        page.evaluate("new Promise(done => setTimeout(done, 100))")
        page.mouse.up()
        expect(page.locator("#said")).to_contain_text("Saved the tag")
        assert stored(page, out, "annotator") == [("Bo",)]


def test_a_phone_reaches_the_list_and_the_whole_map(browser, result_folder):
    with opened(browser, result_folder, "#word=mouse", width=320) as page:
        (shown,) = unfold(page, "Neighbours").locator(".map:visible").all()
        assert 0 <= shown.bounding_box()["x"] < shown.bounding_box()["width"] <= 320
        cut = "parts => parts.filter(part => part.scrollWidth > part.clientWidth).length"
        assert page.locator("#list .scroll, #words td, .scroll:has(.sides)").evaluate_all(cut) == 0
        (neighbor := shown.locator("a text").first).scroll_into_view_if_needed()
        name = neighbor.text_content()
        neighbor.click()
        expect(page.locator("#word")).to_have_text(name)
        page.get_by_role("link", name="Overview").click()
        page.locator("#tally a").last.click()
        expect(page.locator("#words a").first).to_be_in_viewport()


def test_a_saved_figure_has_its_labels_and_an_empty_one_is_not_saved(browser, result_folder):
    with opened(browser, result_folder, "#word=mouse") as page:
        with page.expect_download() as saved:
            unfold(page, "Neighbours").locator("[data-name=map] button").click()
        text = " ".join(ElementTree.parse(saved.value.path()).getroot().itertext())
        assert ": mouse" in text and "Near it only" in text
        page.get_by_role("link", name="Overview").click()
        page.fill("#one", "zebra")
        (button := page.locator("[data-name=similarity] button")).click()
        expect(button).to_have_text("Nothing to save")


def test_a_timelines_axis_is_of_years_and_lists_what_changed(browser, tmp_path):
    texts = toy.decades().filter(~pl.col("year").is_between(1910, 1919))
    senseshift.timeline(texts, by="year", every=10, output=tmp_path, **toy.SMALL)
    with opened(browser, tmp_path) as page:
        assert_accessible(page)
        page.get_by_role("link", name="in 1930–1939").click()
        page.locator("#words").get_by_role("link", name="mouse").click()
        figure = page.locator("#evidence figure").first
        expect(figure).to_have_attribute("data-name", "senses")
        expect(figure.locator(".gap")).to_have_count(1)
        cut, year = (
            figure.locator(part).bounding_box() for part in (".cut", "text[y='210']:text('1930')")
        )
        assert cut["x"] == pytest.approx(year["x"] + year["width"] / 2, abs=2)
        for link in [a.get_attribute("href") for a in page.locator(".words a").all()][::4]:
            page.goto(page.url.partition("#")[0] + link)
            expect(page.locator("#evidence mark").first).to_be_attached()


def test_a_name_that_is_typed_during_a_save_is_no_shortcut(browser, out):
    with explored(browser, out, "#word=mouse&tab=tagging", width=1280, height=800) as page:
        held = []
        page.route("**/label?*", lambda route: held.append(route), times=1)
        expect(page.locator("#use")).to_be_visible()
        page.keyboard.type("1sha")
        held.pop().continue_()
        expect(page.locator("#own")).to_contain_text("From 1 tagged use")
        page.keyboard.type("unun\n")
        expect(page.locator("#own")).to_contain_text("From 2 tagged uses")
        expect(page.locator("#own .shares").last).to_be_in_viewport()
        expect(page.locator("#own")).to_contain_text("“mouse”")
    assert pl.read_csv(out / "labels.csv")["sense"][-1] == "haunun"


def stored(page, out, *columns):
    settled(page)
    return pl.read_csv(out / "labels.csv").select(*columns).rows()


def test_a_name_is_no_key_claims_earlier_tags_and_outlasts_a_restart(browser, out):
    first, second = (senseshift.load(out).serve(browser=False, wait=False) for _ in range(2))
    page, link = browser.new_context().new_page(), "#word=mouse&tab=tagging"
    with first, second:
        page.goto(first.url + link)
        page.locator("#use").press("2")
        settled(page).get_by_label("Tagging as").click()
        page.keyboard.type("Bo\n1")
        expect(page.locator("#own")).to_contain_text("From 1 tagged use")
        expect(page.locator("#nameless")).to_contain_text("1 label was given in this browser")
        assert stored(page, out, "annotator") == [(None,), ("Bo",)]
        page.get_by_role("button", name="Claim as Bo").click()
        expect(page.locator("#said")).to_contain_text("Claimed")

        page.goto(second.url + link)
        expect(page.get_by_label("Tagging as")).to_have_value("Bo")
        page.locator("#use").press("1")
        assert stored(page, out, "annotator") == [("Bo",)] * 3
        with opened(browser, second.url, link, refusals=True) as other:
            other.locator("#use").press("u")
            expect(other.locator("#trouble")).to_contain_text("no label of yours")
            expect(other.locator("#others")).to_contain_text("Tags by Bo on 2 uses are hidden")
    page.context.close()


def test_a_word_that_is_typed_outside_a_field_is_no_keys(browser, out):
    with explored(browser, out, "#word=mouse&tab=tagging") as page:
        page.locator("#use").press("1")
        expect(page.locator("#said")).to_contain_text("Saved the tag")
        before = stored(page, out, "use", "sense")
        for word in ("union", "nun", "run 1"):
            page.keyboard.type(word, delay=40)
            expect(page.locator("#said")).to_contain_text(f"You typed “{word}”")
        assert stored(page, out, "use", "sense") == before
        for key, said in (("u", "Undid"), ("r", "Redid"), ("p", "paragraph"), ("z", "nothing")):
            settled(page).keyboard.press(key)
            expect(page.locator("#said")).to_contain_text(said)
        assert stored(page, out, "use", "sense") == before


def test_keys_during_a_save_tag_the_uses_that_were_shown(browser, out):
    with explored(browser, out, "#word=mouse&tab=tagging") as page:
        held, meant = [], []
        page.route("**/label?*", lambda route: held.append(route), times=1)
        names = [page.locator(f"[data-key='{key}']").get_attribute("value") for key in "12"]
        for key in "1212":
            meant.append((page.locator("#use").get_attribute("data-use"), names[int(key) - 1]))
            page.keyboard.press(key)
        page.keyboard.type("u1")
        held.pop().continue_()
        expect(page.locator("#own")).to_contain_text("From 4 tagged uses")
        assert len({use for use, _ in meant}) == 4
        assert stored(page, out, "use", "sense") == [*meant[:3], (meant[3][0], names[0])]


def test_a_key_tags_no_sentence_that_is_off_the_screen(browser, out):
    with explored(browser, out, "#word=mouse&tab=tagging", height=400) as page:
        page.get_by_label("instead").fill("animal")
        page.keyboard.press("Enter")
        expect(settled(page).locator("#use mark")).to_be_in_viewport()
        page.locator("#terms").scroll_into_view_if_needed()
        page.keyboard.press("1")
        expect(page.locator("#said")).to_contain_text("tagged nothing")
        expect(page.locator("#use mark")).to_be_in_viewport()
        page.keyboard.press("1")
        assert stored(page, out, "sense") == [("animal",)] * 2


def test_a_tag_that_is_not_saved_brings_its_use_back(browser, out):
    with explored(browser, out, "#word=mouse&tab=tagging", refusals=True) as page:
        use = page.locator("#use").get_attribute("data-use")
        page.route(re.compile("/label|/view"), lambda route: route.abort())
        page.keyboard.press("1")
        expect(page.locator("#trouble")).to_contain_text("has stopped")
        expect(page.locator("#use")).to_have_attribute("data-use", use)


def test_a_stale_tab_says_so_and_takes_up_a_new_token(browser, out):
    with (
        (first := senseshift.load(out).serve(browser=False, wait=False)),
        opened(browser, first.url, "#word=mouse&tab=lines", refusals=True) as page,
    ):
        page.locator("#lines li").last.scroll_into_view_if_needed()
        first.stop()
        with senseshift.load(out).serve(
            urlsplit(first.url).port, browser=False, wait=False
        ) as second:
            page.get_by_role("button", name="Further lines").last.click()
            expect(page.locator("#trouble")).to_contain_text("out of date")
            expect(page.locator("#trouble")).to_be_in_viewport(ratio=1)
            page.context.new_page().goto(second.url)
            expect(page.locator("#trouble")).to_be_hidden()
            search(page, "cow")
            expect(page.locator("#lines mark").first).to_have_text("cow")


def test_further_questions_in_the_explorer(browser, out):
    with explored(browser, out, "#word=mouse&tab=breakdown&by=era") as page:
        expect(page.locator(".finding").first).to_contain_text("differs by era")
        page.get_by_label("Hold fixed").fill("year")
        page.keyboard.press("Enter")
        expect(page.locator(".finding").first).to_contain_text("with year held fixed")
        page.get_by_role("link", name="Collocates and tone").click()
        page.get_by_label("Tone from").fill("cow, pig")
        held = []
        page.route("**/view/collocates?*", lambda route: held.append(route), times=1)
        page.get_by_label("Tone from").press("Tab")
        page.keyboard.type("des")
        held.pop().continue_()  # the form is drawn again in the middle of a word
        expect(page.locator("#evidence")).not_to_have_attribute("aria-busy", "true")
        page.keyboard.type("k, screen\n")
        expect(page.locator(".finding").first).to_contain_text("Its tone rose")
        assert_accessible(page)
        with page.expect_download() as saved:
            page.get_by_role("button", name="CSV", exact=True).click()
        assert "rose" in pl.read_csv(saved.value.path())["trend"]

        search(page, "har*")
        assert set(listed(page)) == {"harbour", "harp"}
        page.get_by_role("link", name="Evidence").click()
        expect(page.locator(".finding")).to_contain_text("Several forms")
        page.get_by_label("Search").fill("")
        page.get_by_label("Show", exact=True).select_option(label="Commoner")
        expect(page.locator("#words th.measure")).to_have_text("Log ratio")
        assert "radar" in listed(page) and "lute" not in listed(page)


def test_filters_exports_and_links_of_the_explorer(browser, tmp_path):
    genres = pl.Series(["News; Sport", "NEWS; sport", "Verse, old", None] * 20)
    toy.table().with_columns(genre=genres).write_csv(texts := tmp_path / "texts.csv")
    options = {"by": "year", "periods": "..1899,1900..", **toy.SMALL}
    result = senseshift.compare(texts, output=(out := tmp_path / "out"), **options)
    with explored(browser, out, "#word=mouse&tab=breakdown&by=genre", refusals=True) as page:
        for row in (1, 3, 5):
            line = settled(page).locator(".breakdown tr").nth(row)
            count = line.locator("td").nth(1).inner_text()
            line.get_by_role("link").click()
            expect(page.locator("#line-count")).to_contain_text(f"of {count} lines")
            page.go_back()

        page.get_by_role("link", name="Concordance").click()
        page.get_by_label("Near").fill("the cow")
        with page.expect_download() as saved:
            page.get_by_role("button", name="CSV", exact=True).click()
        near = result.concordance("mouse", near="the cow")
        assert (
            0
            < len(near)
            == len(pl.read_csv(saved.value.path()))
            < len(result.concordance("mouse", near="cow"))
        )
        settled(page).get_by_label("Where").fill("colour=red")
        page.keyboard.press("Enter")
        expect(page.locator("#evidence .caution")).to_contain_text("Name one with “Where”")
        page.goto(page.url + "&order=sideways")
        expect(page.locator("#trouble")).to_be_visible()
        page.get_by_role("link", name="Clear the filters").click()
        expect(page.locator("#lines li")).to_have_count(50)

        search(page, "the mouse")
        page.get_by_role("link", name="Tag senses").click()
        page.locator(".choices button").first.click()
        expect(page.locator("#words tr", has_text="the mouse")).to_contain_text("✎")


def test_the_years_are_read_when_their_fold_is_opened(browser, out):
    options = {"by": "year", "periods": "..1879,1960..", "output": out, **toy.SMALL}
    senseshift.compare(out.parent / "texts.csv", **options)
    with explored(browser, out, "#word=mouse") as page:
        expect(page.locator('[data-view="years"] > div')).to_be_empty()
        fold = unfold(page, "Over all the years")
        expect(fold.locator("table")).to_contain_text("not compared")
        expect(fold).to_contain_text("The verdict is of the compared periods alone.")
        assert_accessible(page)
