"""HTML, XML, TEI, Word, EPUB, subtitles and Project Gutenberg's books."""

import io
import random
import zipfile
from html import escape

import pytest

import semspace
from semspace import SemspaceError
from semspace.read import extraction
from semspace.read.documents import Reader

START = "*** START OF THE PROJECT GUTENBERG EBOOK A VERY LONG\nTITLE ***"
END = "*** END OF THE PROJECT GUTENBERG EBOOK A TITLE ***"
CREDIT = "<title>T</title><creator>A</creator>"
NOTICE = "You may re-use it under the terms of the Project Gutenberg License included."


@pytest.fixture
def read(tmp_path):
    def documents(name, data, **options):
        (tmp_path / name).write_bytes(data.encode() if isinstance(data, str) else data)
        return [
            (id, text.decode(), {name: cells[row] for name, cells in batch.metadata.items()})
            for batch in Reader(tmp_path / name, **options)
            for row, (id, text) in enumerate(zip(batch.ids, batch.texts, strict=True))
        ]

    return documents


def zipped(parts):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return data.getvalue()


def docx(body):
    namespace = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
    styles = "".join(
        f'<w:style w:styleId="{id}"><w:name w:val="{name}"/></w:style>'
        for id, name in [("berschrift2", "heading 2"), ("Verzeichnis1", "toc 1")]
    )
    return zipped(
        {
            "word/document.xml": f"<w:document {namespace}><w:body>{body}</w:body></w:document>",
            "word/styles.xml": f"<w:styles {namespace}>{styles}</w:styles>",
            "docProps/core.xml": f"<p>{CREDIT}<created>1999-02-03T10:00:00Z</created></p>",
        }
    )


def epub(*chapters, **parts):
    items = "".join(f'<item id="c{number}" href="c%20{-number}.xhtml"/>' for number in range(len(chapters)))
    spine = "".join(f'<itemref idref="c{number}"/>' for number in range(len(chapters)))
    return zipped(
        {
            "META-INF/container.xml": '<container><rootfile full-path="o/p.opf"/></container>',
            "o/p.opf": f"<package>{CREDIT}<date>1851</date>{items}{spine}</package>",
            **{
                f"o/c {-n}.xhtml": f"<html><head><title/></head><body>{c}</body></html>"
                for n, c in enumerate(chapters)
            },
            **parts,
        }
    )


def test_a_web_page(read):
    page = """<html><head><meta charset="iso-8859-1"><title>Storms - The Gazette</title>
    <meta name="author" content="The editors">
    <meta property="article:published_time" content="2020-01-02T03:04Z">
    <style>p {}</style><script>var a = "<p>code";</script></head><body class="sidebar">
    <header><h1>The Gazette</h1>All the news</header><nav>Home</nav>
    <div class="cookie-banner">We use cookies.</div>
    <ul><li><a href="/a">Sport</a> | <a href="/b">Weather</a></ul>
    <h2><a href="#s">Storms</a> <i>at sea</i></h2><p>A <b>ca</b>fé’s  <a href="/s">ship</a>
    sank &amp; the govern-
    ment<!-- no --> knew.<br>Twice.<br><br>Again.<p hidden>Unseen<p>Last
    <table><tr><td>one</td><td>two</td></tr></table><aside>Read more</aside><footer>Imprint</footer>
    </body></html><p>After the end"""
    [(_, text, metadata)] = read("a.html", page.encode("cp1252"))
    assert text.split("\n\n") == [
        "## Storms at sea",
        "A café’s ship sank & the govern-\nment knew.\nTwice.",
        *("Again.", "Last", "one two", "After the end"),
    ]
    assert metadata == {"title": "Storms - The Gazette", "author": "The editors", "date": "2020-01-02"}


def test_a_misleading_name_does_not_cost_the_text(read):
    page = '<div class="sidebar"><p>All of the story is here.</p></div><section id="cookies">Baking</section>'
    assert read("a.html", page)[0][1] == "All of the story is here.\n\nBaking"
    assert read("a.html", "")[0][1] == ""


PLAY = """<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><fileDesc><titleStmt><title>The Storm</title>
<author><persName><forename>Anon</forename><surname>Ymous</surname></persName><idno>Q1</idno></author>
</titleStmt><publicationStmt><date when="2021"/></publicationStmt>
<sourceDesc><bibl><date>1761</date></bibl></sourceDesc>
</fileDesc></teiHeader><text><body><div><head>Act 1</head><div><head>Scene<lb/>2</head>
<sp who="#king"><speaker>King.</speaker><p>A gentle<pb/>man<note>Sic.</note> of <choice><sic>teh</sic>
<corr>the</corr></choice> ad<fw>12</fw>
  <lb break="no"/>miralty&mdash;<stage>(aside)</stage>yes.</p></sp>
<sp who="#king #fool"><speaker>Both.</speaker><l>We sail</l><l>at dawn.</l></sp>
</div></div></body></text></TEI>"""


def test_a_play_and_its_speakers(read):
    about = {"title": "The Storm", "author": "Anon Ymous", "date": "1761"}
    [(_, text, metadata)] = read("p.xml", PLAY)
    assert text.split("\n\n") == [
        *("# Act 1", "## Scene 2", "King.", "A gentleman of the admiralty— (aside) yes."),
        "Both.\nWe sail\nat dawn.",
    ]
    assert metadata == about
    king, fool = read("p.xml", PLAY, speakers="all")
    assert king[:2] == ("p.xml:king", "A gentleman of the admiralty— yes.\n\nWe sail\nat dawn.")
    assert fool == ("p.xml:fool", "We sail\nat dawn.", {"file": "p.xml", "speaker": "fool"} | about)
    assert read("p.xml", PLAY, speakers="Fool") == [fool]
    with pytest.raises(SemspaceError, match="no speaker QUEEN; the speakers are FOOL, KING"):
        read("p.xml", PLAY, speakers="queen")
    assert [id for id, *_ in read("c.xml", f"<teiCorpus>{PLAY * 2}</teiCorpus>")] == ["c.xml:1", "c.xml:2"]


@pytest.mark.parametrize(
    ("marked", "text"),
    [
        ("re-\n<lb/>peal", "re-\npeal"),
        ("re-<lb/>\n<fw>peal</fw><lb/>\n<pb/><fw>12</fw><lb/>\npeal", "re-\npeal"),
        ("<l>We sail</l><lb/>\n<l>at dawn</l><lb/>", "We sail\nat dawn"),
        ("free<gap/>trade in wh<gap unit='chars'/>at", "free trade in what"),
        ("in <app><rdg>wheat</rdg><rdg>grain</rdg></app>", "in wheat"),
        ("in <app><rdgGrp><rdg>grain</rdg><lem>wheat</lem></rdgGrp></app>", "in wheat"),
    ],
)
def test_a_transcription(read, marked, text):
    assert read("a.xml", f"<TEI><text><p>{marked}</p></text></TEI>")[0][1] == text


def test_the_date_of_a_digital_edition_is_not_the_works(read):
    edition = "<publicationStmt><date>2019</date></publicationStmt>"
    work = f"<TEI><teiHeader>{edition}{{}}</teiHeader><text>A</text></TEI>"
    assert read("a.xml", work.format(""))[0][2] == {}
    source = '<sourceDesc><origDate when="1846"/></sourceDesc>'
    assert read("a.xml", work.format(source))[0][2] == {"date": "1846"}


def test_a_word_that_is_broken_before_a_line_break_stays_in_its_paragraph(read):
    assert read("a.html", "<p>They re-\n<br>peal it.</p>")[0][1] == "They re-\npeal it."


def test_plain_xml(read):
    data = "<a><title>T</title><author>A</author><x>One <i>wo</i>rd\1.</x><y><![CDATA[Two\n\nThree]]></y></a>"
    assert read("a.xml", data) == [
        ("a.xml", "# T\n\nOne word .\n\nTwo\n\nThree", {"title": "T", "author": "A"})
    ]


def test_xml_stays_within_itself(read, tmp_path):
    (tmp_path / "private").write_text("private")
    (tmp_path / "outer.dtd").write_text('<!ENTITY x "private">')
    laughs = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
    for data in [
        f'<!DOCTYPE a [<!ENTITY x SYSTEM "{(tmp_path / "private").as_uri()}">]><a>&x;</a>',
        f'<!DOCTYPE a SYSTEM "{(tmp_path / "outer.dtd").as_uri()}"><a>&x;</a>',
        f'<!DOCTYPE a [<!ENTITY e0 "ha">{laughs}]><a>&e10;</a>',
        "<a>" * 5000 + "</a>" * 5000,
    ]:
        with pytest.raises(SemspaceError, match="not well-formed XML"):
            read("a.xml", data)
    assert read("a.xml", '<!DOCTYPE a SYSTEM "absent.dtd" [<!ENTITY x "own">]><a>&x;</a>')[0][1] == "own"


def test_a_large_tree_must_fit_the_memory(read, tmp_path, monkeypatch):
    monkeypatch.setattr(extraction, "_TREE", 1 << 40)
    assert read("a.xml", "<a>One ship</a>")[0][1] == "One ship"
    with pytest.raises(SemspaceError, match=r"reading a\.xml needs about"):
        semspace.build(tmp_path, model="search")


def test_a_word_file(read):
    body = """<w:p><w:pPr><w:pStyle w:val="Verzeichnis1"/></w:pPr><w:r><w:t>Storms 1</w:t></w:r></w:p>
    <w:p><w:pPr><w:pStyle w:val="berschrift2"/></w:pPr><w:r><w:t>Storms</w:t></w:r></w:p>
    <w:p><w:r><w:t>A sh</w:t></w:r><w:r><w:t>ip</w:t><w:tab/><w:instrText>PAGE</w:instrText></w:r>
    <w:del><w:r><w:delText>rose</w:delText></w:r></w:del><w:ins><w:r><w:t>sank</w:t></w:r></w:ins></w:p>
    <w:tbl><w:tr><w:tc><w:p><w:r><w:t>A cell</w:t></w:r></w:p></w:tc></w:tr></w:tbl>"""
    about = {"title": "T", "author": "A", "file_created": "1999-02-03"}
    assert read("a.docx", docx(body)) == [("a.docx", "## Storms\n\nA ship sank\n\nA cell", about)]
    with pytest.raises(SemspaceError, match="locked with a password"):
        read("a.docx", b"\xd0\xcf\x11\xe0" + bytes(600))


def test_an_epub(read):
    book = epub('<h1>One</h1><p>A wh<span epub:type="pagebreak">7</span>ale.</p>', "<p>Two.</p>", NOTICE)
    about = {"title": "T", "author": "A", "date": "1851"}
    assert read("a.epub", book) == [("a.epub", "# One\n\nA whale.\n\nTwo.", about)]
    lock = {"META-INF/encryption.xml": '<e><CipherReference URI="o/c%200.xhtml"/></e>'}
    with pytest.raises(SemspaceError, match="locked against copying"):
        read("a.epub", epub("x", **lock))


def test_subtitles(read):
    srt = "1\r\n00:00:01,000 --> 00:00:02,000\r\n{\\an8}<i>A ship</i>\r\n\r\n"
    srt += "2\r\n00:00:02,000 --> 00:00:03,000\r\n"
    srt += "sank.\r\n\r\n3\r\n00:00:09,000 --> 00:00:10,000\r\nIn 1912\r\n"
    assert read("a.srt", srt)[0][1] == "A ship\nsank.\n\nIn 1912"
    vtt = "WEBVTT\n\nfirst\n00:01.000 --> 00:02.000 line:0\n<v First Mate>Fish &amp; <00:01.500>chips\n\n"
    vtt += "NOTE a remark\n\nsecond\n00:02.000 --> 00:03.000\n<v Cook>No.</v>"
    assert read("a.vtt", vtt)[0][1] == "Fish & chips\n\nNo."
    assert [row[:2] for row in read("a.vtt", vtt, speakers="first_mate")] == [
        ("a.vtt:First Mate", "Fish & chips")
    ]
    rolling = "WEBVTT\n\n00:01.000 --> 00:02.000\n \na<c> ship</c>\n\n00:02.000 --> 00:02.010\na ship\n \n\n"
    assert read("a.vtt", rolling + "00:02.010 --> 00:03.000\na ship\nsank")[0][1] == "a ship\nsank"


def test_gutenberg_licences_are_left_out(read):
    parts = [NOTICE, "Title: Storms\n\nAuthor: Anon", START, "Produced by some\nvolunteers", "The story."]
    parts += ["End of Project Gutenberg's Storms, by Anon", END, "You may redistribute it."]
    plain, marked = "\n\n".join(parts).replace("\n", "\r\n"), [f"<p>{part}</p>" for part in parts]
    assert read("a.txt", plain) == [("a.txt", "The story.", {"title": "Storms", "author": "Anon"})]
    assert read("a.html", "".join(marked))[0][1] == read("a.epub", epub(*marked))[0][1] == "The story."
    assert read("two.txt", plain * 2) == [("two.txt", "The story.\n\nThe story.", {})]
    long = plain.replace("The story.", "The story.\n" * 200_000)
    assert "".join(text for _, text, _ in read("a.txt", long)) == ("The story.\n" * 200_000).strip()


@pytest.mark.parametrize("lines", [100, 3000, 150_000])
def test_text_that_is_joined_to_a_gutenberg_book_is_kept(read, lines):
    own = "\n".join(["A letter of my own."] * lines)
    licence = f"{END}\n\nYou may redistribute it.\n\nWrite to Project Gutenberg\nfor more."
    book = f"The Project Gutenberg eBook of Storms\n\n{NOTICE}\n\n{START}\n\nThe story.\n\n{licence}"
    for data, text in [
        (f"{own}\n\n{book}\n\n{own}", f"{own}\n\nThe story.\n\n{own}"),
        (f"{own}\n\n{licence}", own),
        (f"{own}\n\nPROJECT GUTENBERG\n\n{own}", f"{own}\n\nPROJECT GUTENBERG\n\n{own}"),
    ]:
        is_same = "".join(part for _, part, _ in read("a.txt", data)) == text
        assert is_same


@pytest.mark.parametrize("seed", range(5))
def test_every_format_gives_the_same_paragraphs(read, seed):
    rng = random.Random(seed)
    words = ["ship", "naïve", "R&D", "a<b", "“so”", "北京", "well-known", "😀", "1.5"]
    paragraphs = [" ".join(rng.choices(words, k=rng.randint(1, 30))) for _ in range(20)]
    marked = "".join(f"<p>{escape(paragraph)}</p>\n" for paragraph in paragraphs)
    forms = {
        "a.html": marked.replace(" ", "\n  "),
        "a.xml": f"<book>{marked}</book>".encode("utf-16"),
        "tei.xml": f"<TEI><text>{marked}</text></TEI>",
        "a.epub": epub(marked),
        "a.docx": docx(marked.replace("<p>", "<w:p><w:r><w:t>").replace("</p>", "</w:t></w:r></w:p>")),
    }
    for name, data in forms.items():
        assert read(name, data)[0][1].split("\n\n") == paragraphs, name
        assert read("a.zip", zipped({name: data}))[0][1].split("\n\n") == paragraphs, name


@pytest.mark.parametrize("odd", [b"\0", b"\x1a", b"\x81", b"\xe9\0", b"\xff\3\3"])
@pytest.mark.parametrize(
    "name, form",
    [
        ("a.txt", "{}"),
        ("a.html", "<p>{}</p>"),
        ("a.xml", "<a>{}</a>"),
        ("a.cha", "@UTF8\n@Begin\n*MOT:\t{} .\n@End\n"),
    ],
)
def test_a_stray_byte_costs_only_itself(read, name, form, odd):
    data = form.format("the red ship " * 40 + "? sank").encode().replace(b"?", odd)
    [(_, text, _)] = read(name, data)
    assert text.count("the red ship") == 40 and "sank" in text


def test_the_bars_above_and_below_a_docbook_page_are_left_out(read):
    page = '<div class="navheader">Up</div><p>Insert a row.</p><div class="navfooter">Next: Updating</div>'
    assert read("a.html", page)[0][1] == "Insert a row."


def test_a_text_box_a_former_style_and_a_large_initial_in_a_word_file(read):
    def run(text):
        return f"<w:r><w:t>{text}</w:t></w:r>"

    box = f"<w:r><w:drawing><w:txbxContent><w:p>{run('A box')}</w:p></w:txbxContent></w:drawing></w:r>"
    former = '<w:pPr><w:pPrChange><w:pPr><w:pStyle w:val="Verzeichnis1"/></w:pPr></w:pPrChange></w:pPr>'
    body = f'<w:p><w:pPr><w:framePr w:dropCap="drop"/></w:pPr>{run("T")}</w:p>'
    body += f"<w:p>{run('he ship ')}{box}{run('sank.')}</w:p><w:p>{former}{run('It rose.')}</w:p>"
    assert read("a.docx", docx(body))[0][1] == "The ship sank.\n\nA box\n\nIt rose."


def test_the_marks_of_notes_in_a_web_page_join_no_word(read):
    page = (
        '<p>A treaty<sup><a href="#n1">1</a></sup> of the 19<sup>th</sup><a href="n.html#2"><sup>2</sup></a>'
    )
    page += ' and <a href="#x">the 20<sup>th</sup></a>.<div hidden="until-found">A folded part.</div>'
    assert read("a.html", page)[0][1] == "A treaty of the 19th and the 20th.\n\nA folded part."


ALTO = """<alto xmlns="http://www.loc.gov/standards/alto/ns-v4#">
<Description><MeasurementUnit>pixel</MeasurementUnit></Description><Layout><Page>
<TopMargin><TextBlock><TextLine><String CONTENT="12"/></TextLine></TextBlock></TopMargin><PrintSpace>
<TextBlock><TextLine><String CONTENT="The"/><SP/><String CONTENT="govern"/><HYP CONTENT="-"/></TextLine>
<TextLine><String CONTENT="ment"/></TextLine></TextBlock></PrintSpace></Page></Layout></alto>"""
SAID = "<TextEquiv><Unicode>{}</Unicode></TextEquiv>".format
PAGE = f"""<PcGts><Page><TextRegion type="page-number">{SAID(12)}</TextRegion>
<TextRegion><TextLine><Word>{SAID("A")}</Word>{SAID("A ship")}</TextLine>{SAID("A ship")}</TextRegion>
<TextRegion>{SAID("It sank.")}</TextRegion></Page></PcGts>"""
FEED = (
    '<rss><item><description><![CDATA[<p>A&nbsp;<a href="x">ship</a></p><p>sank]]></description></item></rss>'
)


@pytest.mark.parametrize(
    ("name", "data", "text"),
    [
        ("a.xml", ALTO, "The govern-\nment"),
        ("a.xml", PAGE, "A ship\n\nIt sank."),
        ("a.xml", FEED, "A\xa0ship\n\nsank"),
        ("a.xml", "<article><p>Ships sink<xref>12</xref>.</p></article>", "Ships sink 12 ."),
        ("a.xml", '<TEI><text>govern-\n<lb break="no"/>ment</text></TEI>', "govern-\nment"),
        ("a.xml", '<TEI><text>Regie¬<lb break="no"/>rung</text></TEI>', "Regie¬\nrung"),
        ("Ship", "<!DOCTYPE html>\n<style>p {}</style><p>A ship", "A ship"),
        ("ship.php", '<html lang="en"><p>A ship', "A ship"),
        ("a.txt", "<html><p>A ship", "<html><p>A ship"),
        (
            "a.srt",
            "1\n00:00:01 --> 00:00:02\nIn\n1912\n2\n0:0:2,5 --> 0:0:3,0\nor\n1913\n",
            "In\n1912\nor\n1913",
        ),
        (
            "a.vtt",
            "WEBVTT\n\n00:01 --> 00:02\nIn\n1912\n\nb\n00:02 --> 00:03\n\nc\n00:03 --> 00:04\n7",
            "In\n1912\n7",
        ),
        (
            "a.vtt",
            "WEBVTT\n\n00:01 --> 00:02\nA\n\n2\n00:02 --> 00:03\nship\n".replace("\n", "\r\r\n"),
            "A\nship",
        ),
    ],
)
def test_files_as_programs_write_them(read, name, data, text):
    assert read(name, data)[0][1] == text


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.txt", r"{\rtf1\ansi A ship}", "RTF files are not read"),
        ("a.odt", zipped({"content.xml": "<a/>"}), ".odt files are not read"),
        ("a.docx", docx("<w:altChunk/>"), "open it in Word"),
        ("a.xml", "<TEI><sourceDoc>A ship</sourceDoc></TEI>", "without a <text>"),
    ],
    ids=["rtf", "odt", "docx", "tei"],
)
def test_text_that_cannot_be_had_is_refused(read, name, data, cause):
    with pytest.raises(SemspaceError, match=cause):
        read(name, data)


def test_the_names_in_a_meetings_transcript_are_its_speakers(read):
    def transcript(*lines):
        return "WEBVTT" + "".join(f"\n\n{n}\n00:0{n} --> 00:0{n + 1}\n{line}" for n, line in enumerate(lines))

    meeting = transcript("Host: One thing: ships.", "Guest, A: Yes.", "Host: Good.")
    assert read("a.vtt", meeting)[0][1] == "One thing: ships.\n\nYes.\n\nGood."
    assert read("a.vtt", meeting, speakers="guest_a")[0][:2] == ("a.vtt:Guest, A", "Yes.")
    assert read("a.vtt", transcript("One thing: ships.", "Yes."))[0][1] == "One thing: ships.\nYes."
