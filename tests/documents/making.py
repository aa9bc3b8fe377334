"""Small model-written files and analyses, and short ways to read them."""

from dataclasses import replace
from xml.sax.saxutils import escape, quoteattr

import segmenter as sg
from segmenter.documents.interlinear import joined, word_of

QUIETLY = "report=false", "tracking.uri=null"


def saved(folder, name, text):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())
    return path


def glossed(cli, path, *keys):
    """A run of the glosser."""
    return cli("model=glosser", "data=file", f"data.path={path}", *QUIETLY, *keys)


def lines(sentence):
    """Its forms and its glosses, as in `("kan-u lom-i", "dog-PL run-PST")`."""
    words = sentence.all_tokens
    return tuple(" ".join(joined(w, part, " ") or "?" for w in words) for part in ("form", "gloss"))


def typed(sentence, index, forms, glosses):
    """With one word as a person types it."""
    words = list(sentence.all_tokens)
    words[index] = word_of(words[index].text, [(forms, glosses, None)])
    return replace(sentence, tokens=tuple(words))


def accept_and_save(path, row, index, forms, glosses, **keys):
    project = sg.Project(path, **keys)
    project.accept(typed(project.sentences[row], index, forms, glosses), words=[index])
    (file,) = project.save()
    assert not file.left
    return file


def item(kind, value, language="en"):
    return f'<item type="{kind}" lang="{language}">{escape(value)}</item>' if value else ""


def morph(form, gloss, kind=None, citation=None, more=""):
    """With a `citation` like its form, unless one is given."""
    kind = kind or ("suffix" if form[0] == "-" else "prefix" if form[-1] == "-" else "stem")
    citation = item("cf", form if citation is None else citation, "qaa")
    inner = item("txt", form, "qaa") + citation + item("gls", gloss) + more
    return f"<morph type={quoteattr(kind)}>{inner}</morph>"


def word(text, *morphs, gloss=""):
    morphemes = f"<morphemes>{''.join(morphs)}</morphemes>" if morphs else ""
    return f"<word>{item('txt', text, 'qaa')}{morphemes}{item('gls', gloss)}</word>"


def phrase(text, *words, translation=""):
    words = words or map(word, text.split())
    inner = f"<words>{''.join(words)}</words>{item('gls', translation)}"
    return f"<paragraph><phrases><phrase>{item('txt', text, 'qaa')}{inner}</phrase></phrases></paragraph>\n"  # noqa: E501


def flextext(*phrases):
    return (
        '<?xml version="1.0" encoding="utf-8"?>\n<document version="2"><interlinear-text>'
        f"<paragraphs>\n{''.join(phrases)}</paragraphs></interlinear-text></document>\n"
    )


def lift(*entries):
    """An entry is a form, FLEx's name for its type, and the XML of its senses."""
    inner = "".join(
        f'<entry><lexical-unit><form lang="qaa"><text>{form}</text></form></lexical-unit>'
        f'<trait name="morph-type" value="{kind}"/>{senses}</entry>\n'
        for form, kind, senses in entries
    )
    return f'<?xml version="1.0" encoding="UTF-8"?>\n<lift version="0.13">\n{inner}</lift>\n'


def gloss(text, language="en"):
    return f'<gloss lang="{language}"><text>{text}</text></gloss>'


def sense(*inner):
    return f"<sense>{''.join(inner)}</sense>"


def textgrid(*tiers):
    """A tier is its name and its intervals, or its points. Times are strings."""
    start, end = tiers[0][1][0][0], tiers[0][1][-1][1]
    rows = ['File type = "ooTextFile"', 'Object class = "TextGrid"', ""]
    rows += [f"xmin = {start} ", f"xmax = {end} ", "tiers? <exists> ", f"size = {len(tiers)} "]
    rows.append("item []: ")
    for number, (name, parts) in enumerate(tiers, 1):
        is_points = len(parts[0]) == 2
        kind, unit = ("TextTier", "points") if is_points else ("IntervalTier", "intervals")
        rows += [f"    item [{number}]:", f'        class = "{kind}" ']
        rows += [f'        name = "{name}" ', f"        xmin = {start} ", f"        xmax = {end} "]
        rows.append(f"        {unit}: size = {len(parts)} ")
        for k, (*times, label) in enumerate(parts, 1):
            names = ("number", "mark") if is_points else ("xmin", "xmax", "text")
            values = zip(names, [*times, '"' + label.replace('"', '""') + '"'], strict=True)
            rows += [f"        {unit} [{k}]:", *(f"            {n} = {v} " for n, v in values)]
    return "\n".join(rows) + "\n"


def elan_tiers(*tiers):
    """Of one sentence. A tier is its name, its parent, whether it subdivides, and for each of the
    parent's annotations a list of values."""
    ids, body, number = {}, "", 0
    for name, parent, subdivides, groups in tiers:
        ids[name], inner = [], ""
        for above, values in zip(ids.get(parent, [None]), groups, strict=True):
            link = ""
            for value in values:
                number += 1
                tag, place = "REF_ANNOTATION", f'ANNOTATION_REF="{above}"{link}'
                if parent is None:
                    tag, place = "ALIGNABLE_ANNOTATION", 'TIME_SLOT_REF1="t1" TIME_SLOT_REF2="t2"'
                inner += (
                    f'<ANNOTATION><{tag} ANNOTATION_ID="a{number}" {place}><ANNOTATION_VALUE>'
                    f"{escape(value)}</ANNOTATION_VALUE></{tag}></ANNOTATION>"
                )
                ids[name].append(f"a{number}")
                link = f' PREVIOUS_ANNOTATION="a{number}"'
        kind = "speech" if parent is None else "parts" if subdivides else "label"
        above = f' PARENT_REF="{parent}"' if parent else ""
        body += f'<TIER TIER_ID="{name}" LINGUISTIC_TYPE_REF="{kind}"{above}>{inner}</TIER>\n'
    kinds = {"parts": "Symbolic_Subdivision", "label": "Symbolic_Association"}
    body += '<LINGUISTIC_TYPE LINGUISTIC_TYPE_ID="speech" TIME_ALIGNABLE="true"/>'
    for name, kind in kinds.items():
        body += f'<LINGUISTIC_TYPE LINGUISTIC_TYPE_ID="{name}" CONSTRAINTS="{kind}"/>'
    body += "".join(f'<CONSTRAINT STEREOTYPE="{kind}" DESCRIPTION=""/>' for kind in kinds.values())
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n<ANNOTATION_DOCUMENT FORMAT="3.0" VERSION="3.0" '
        'xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:noNamespaceSchemaLocation="x">'
        '<HEADER TIME_UNITS="milliseconds"/><TIME_ORDER><TIME_SLOT TIME_SLOT_ID="t1" '
        'TIME_VALUE="0"/><TIME_SLOT TIME_SLOT_ID="t2" TIME_VALUE="900"/></TIME_ORDER>\n'
        f"{body}</ANNOTATION_DOCUMENT>\n"
    )
