import re

import pytest

from tests.convert.html.main_content import sites
from tests.support.command import page, webporter


def test_convert(tmp_path):
    html = page('<p>See <a href="fares">the fares</a> first.</p>')
    (tmp_path / "Page One.HTML").write_text(html)
    converted = webporter("convert", tmp_path / "Page One.HTML", "--url", "https://ferry.test/a/").stdout
    assert converted.startswith("# Ferries\n")
    assert "[the fares](https://ferry.test/a/fares)" in converted
    assert webporter("convert", "-", "--url", "https://ferry.test/a/", typed=html).stdout == converted


@pytest.mark.parametrize(("name", "cause"), [("absent.html", "No such file"), ("", "Is a directory")])
def test_convert_names_a_file_it_cannot_read(tmp_path, name, cause):
    done = webporter("convert", tmp_path / name)
    assert done.exit_code == 1
    assert done.stderr.startswith(f"Error: {tmp_path / name}: {cause}")


def test_convert_obeys_the_download_limit(monkeypatch):
    monkeypatch.setenv("WEBPORTER_MAX_DOWNLOAD_MB", "1")
    assert webporter("convert", "-", typed=b"Tides".ljust(1 << 20)).stdout.startswith("Tides")
    done = webporter("convert", "-", typed=b"Tides".ljust((1 << 20) + 1))
    assert done.exit_code == 1
    assert "limit of 1 M" in done.stderr


@pytest.mark.parametrize("content", ["", " \r\n"])
def test_convert_refuses_an_empty_file(tmp_path, content):
    (file := tmp_path / "notes.md").write_text(content)
    done = webporter("convert", file)
    assert (done.exit_code, done.stdout, done.stderr) == (1, "", f"Error: {file} is empty.\n")


def test_explain_lists_what_was_left_out_and_why():
    html = (
        page("").replace("</body>", "") + '<footer><a href="/a">About us</a> <a href="/j">Jobs</a></footer>'
    )
    assert "Jobs" not in webporter("convert", "-", typed=html).stdout
    explained = webporter("convert", "-", "--explain", typed=html).stdout
    assert re.search(r"\nNamed as a footer:\n  0\.\d\d  \[body footer\]  About us Jobs", explained)


def test_convert_tells_of_comments_that_it_left_out():
    html = sites.site(
        f"<h1>Ferry</h1><div>{sites.prose(12)}</div>", f'<div id="comments">{sites.prose(3, 50)}</div>'
    )
    done = webporter("convert", "-", typed=f"<!doctype html>{html}")
    assert "1050" not in done.stdout
    assert done.stderr.endswith("about 500 characters of comments. To read it all, use --content whole.\n")


def test_explain_says_that_other_documents_lose_nothing():
    assert webporter("convert", "-", "--explain", typed="Tides").stdout.startswith("Nothing is left out")


def test_file_is_read_as_its_name_says(tmp_path):
    (file := tmp_path / "NOTES.TXT").write_text("<p>Tides</p>")
    assert webporter("convert", file).stdout == "<p>Tides</p>\n"
