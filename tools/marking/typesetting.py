"""A student's Markdown as HTML that needs no script or network, with its mathematics as MathML."""

from collections.abc import Mapping
from html import escape, unescape
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element
from mistune import HTMLRenderer
from nbconvert.filters.markdown_mistune import MarkdownWithMath

LOOKS = {
    *("display", "displaystyle", "mathvariant", "stretchy", "fence", "form", "accent", "width"),
    *("columnalign", "linethickness", "minsize", "maxsize", "lspace", "rspace", "movablelimits"),
}


class _Renderer(HTMLRenderer):
    def __init__(self, pictures: Mapping[str, str]) -> None:
        super().__init__(escape=True)
        self.pictures = pictures

    def inline_math(self, body: str) -> str:
        return _formula(body, "inline")

    def block_math(self, body: str) -> str:
        return _formula(body, "block")

    def latex_environment(self, name: str, body: str) -> str:
        return _formula(rf"\begin{{{name}}}{body}\end{{{name}}}", "block")

    def heading(self, text: str, level: int, **_: object) -> str:
        return f"<p><b>{text}</b></p>"  # so that it cannot pass for one of the page's own

    def image(self, text: str, url: str, title: str | None = None) -> str:
        if picture := self.pictures.get(url):
            return f'<img src="{escape(picture)}" alt="A picture from the notebook">'
        return f"[a picture that is not in the notebook: {escape(url[:100])}]"


def typeset(markdown: str, pictures: Mapping[str, str]) -> str:
    """`pictures` maps an address such as attachment:proof.png to a data: address."""
    try:
        return str(MarkdownWithMath(_Renderer(pictures)).render(markdown))
    except RecursionError:
        return f"<pre>{escape(markdown)}</pre>"


def _formula(latex: str, display: str) -> str:
    latex = latex.replace("{aligned}", "{align*}")  # the converter knows only the second
    try:
        return _written(convert_to_element(latex, display=display))
    except Exception:  # it has a class of error for each way in which LaTeX can be wrong
        return f"<code>{escape(latex)}</code>"


def _written(element: Element) -> str:
    """The converter's own writer would let markup inside \\text{} through."""
    looks = "".join(f' {k}="{escape(v)}"' for k, v in element.attrib.items() if k in LOOKS)
    inside = escape(unescape(element.text or "")) + "".join(map(_written, element))
    return f"<{element.tag}{looks}>{inside}</{element.tag}>"
