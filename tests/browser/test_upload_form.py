"""A reader uploads a table in JupyterLab, in a real browser."""

import pytest
from browser.lab import BROWSER, jupyterlab
from playwright.sync_api import expect

pytestmark = pytest.mark.skipif(not BROWSER, reason="the browser tests need chromium on the PATH")

ROWS = [f"{i % 5},{i % 2 * 9 + i / 10},{'<b>' if i % 2 else '$x_$'}" for i in range(18)]
TABLE = "\n".join(["$a_$,<i>size,kind", *ROWS]).encode()


def test_upload_compare_and_explore(tmp_path):
    with jupyterlab(tmp_path) as lab:
        name = lab.write("from pattern_lib.widgets.upload import Upload\nUpload()")
        with lab.open(name) as notebook:
            notebook.run_all()
            form = notebook.explorer().root
            expect(notebook.page.locator(".pl-caption")).to_be_hidden()

            def send(name, contents):
                file = {"name": name, "mimeType": "text/csv", "buffer": contents}
                form.get_by_label("Your table").set_input_files(file)

            send("huge.csv", bytes(11_000_000))
            expect(form.locator("pre")).to_contain_text("huge.csv is over 10 MB")
            send("large.csv", bytes(10_000_000))
            expect(form.locator("pre")).to_contain_text("large.csv has arrived")
            send("mine.csv", TABLE)
            expect(form.locator("pre")).to_contain_text("mine.csv has arrived")

            form.get_by_label("label").fill("kind")
            form.get_by_role("button", name="Compare").click()
            expect(form.locator("pre")).to_contain_text("18 rows. Features: $a_$, <i>size.")
            regions = notebook.explorer(3)
            regions.root.get_by_label("across").select_option("<i>size")
            expect(regions.sentence).to_contain_text("Trained on <i>size alone")
            expect(regions.sentence).to_contain_text("0 errors on 6 test samples")
