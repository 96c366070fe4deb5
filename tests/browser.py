"""Open pages in headless Chromium."""

import html
import json
import os
import re
import subprocess

_FLAGS = (
    "headless disable-gpu disable-quic no-first-run disable-background-networking disable-component-update "
    "disable-sync allow-file-access-from-files no-pdf-header-footer virtual-time-budget=600000"
)


def chromium(page, scratch, *flags):
    usual = [f"--{flag}" for flag in _FLAGS.split()]
    if os.geteuid() == 0:
        usual.append("--no-sandbox")
    command = ["chromium", *usual, f"--user-data-dir={scratch / 'profile'}", *flags, page.as_uri()]
    return subprocess.run(command, capture_output=True, text=True, timeout=600, check=True).stdout


def run_script(script, scratch):
    """Return what a script returns. It may `await load(url)`, which gives a page as wide as a phone."""
    (page := scratch / "script.html").write_text(
        '<pre id="out"></pre><iframe id="frame" width="360" height="640"></iframe><script>'
        "const load = url => new Promise(done => {"
        "  frame.onload = () => done(frame.contentDocument); frame.src = url; });"
        f"(async () => {{ {script} }})().then(found => out.textContent = JSON.stringify(found));</script>"
    )
    shown = re.search('<pre id="out">(.*?)</pre>', chromium(page, scratch, "--dump-dom"))
    return json.loads(html.unescape(shown[1]))


def printed(page, scratch):
    """Return the text that reaches A4 paper, with no white space, since a line may break anywhere."""
    (on_a4 := scratch / "a4.html").write_text(page.read_text() + "<style>@page { size: A4; }</style>")
    chromium(on_a4, scratch, f"--print-to-pdf={scratch / 'a4.pdf'}")
    command = ["pdftotext", "-raw", scratch / "a4.pdf", "-"]
    return "".join(subprocess.run(command, capture_output=True, text=True, check=True).stdout.split())
