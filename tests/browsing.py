"""A real browser, for the tests of the pages and of the app."""

import base64
import contextlib
import io
import os
import shutil

import pypdf
import pytest
from selenium import webdriver
from selenium.common import StaleElementReferenceException
from selenium.webdriver.support.wait import WebDriverWait

_FLAGS = (
    "headless",
    "disable-gpu",
    "disable-quic",
    "disable-background-networking",
    "disable-component-update",
    "disable-sync",
    "window-size=1280,900",
)
PAPERS = {"A4": (8.27, 11.69), "Letter": (8.5, 11)}


class Browser(webdriver.Chrome):
    def all(self, selector):
        return self.find_elements("css selector", selector)

    def texts(self, selector):
        return self.execute_script(
            "return [...document.querySelectorAll(arguments[0])].map(e => e.textContent.trim())",
            selector,
        )

    def until(self, condition):
        wait = WebDriverWait(self, 45, 0.05, [StaleElementReferenceException])
        return wait.until(lambda _: condition())

    def one(self, selector, text=""):
        """The first such element that is shown, once there is one."""
        return self.until(
            lambda: next(
                (e for e in self.all(selector) if e.is_displayed() and text in e.text), None
            )
        )

    def press(self, *keys):
        webdriver.ActionChains(self).send_keys(*keys).perform()

    def is_in_view(self, element):
        return self.execute_script(
            "const box = arguments[0].getBoundingClientRect(); return box.top >= 0 && box.bottom <= innerHeight",
            element,
        )

    @contextlib.contextmanager
    def as_phone(self):
        size = {"width": 390, "height": 700, "deviceScaleFactor": 1, "mobile": True}
        self.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
        try:
            yield
        finally:
            self.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})

    def page_width(self):
        return self.execute_script("return document.documentElement.scrollWidth")

    def pdf(self, paper="A4"):
        size = dict(zip(("paperWidth", "paperHeight"), PAPERS[paper], strict=True))
        return base64.b64decode(self.execute_cdp_cmd("Page.printToPDF", size)["data"])

    def sheets(self, paper="A4"):
        """The words of each printed sheet."""
        pages = pypdf.PdfReader(io.BytesIO(self.pdf(paper))).pages
        return [" ".join(page.extract_text().split()) for page in pages]

    def faults(self):
        """Scripts' errors, and whatever a page's policy had to block."""
        entries = self.get_log("browser")
        return [
            e["message"] for e in entries if e["level"] == "SEVERE" and e["source"] != "network"
        ]


def start_browser():
    if not (shutil.which("chromium") and shutil.which("chromedriver")):
        pytest.skip("Chromium and its driver are not installed")
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in _FLAGS:
        options.add_argument(f"--{flag}")
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    return Browser(options, webdriver.ChromeService(shutil.which("chromedriver")))
