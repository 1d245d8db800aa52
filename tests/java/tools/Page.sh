# A browser builds the report's plots, and shows markup in the user's names as text.
# stock: no
# needs: chromium
# javac:
# timeout: 120
source "$ROOT/tests/java/support/tools.sh"
over_this_release kiln-bench
markup='</pre><img src=x>'

# The class's source file takes a name of the same length.
sed 's|Busy\.java|<img x=y>|' "$CLASSES/Busy.class" > Busy.class
ends 0 kiln-bench -n 2 --html page.html -c "<b>slow</b>=-Xint '-Dtext=$markup'" -c full -- -Xmn2m -cp . Busy "$markup" $'\xff\e'

((EUID == 0)) && as_root=(--no-sandbox) || as_root=()
chromium --headless --disable-{gpu,quic,background-networking,component-update,sync} --no-first-run "${as_root[@]}" \
    --user-data-dir=profile --dump-dom "file://$PWD/page.html" > out 2> err

python3 - "$markup" <<'PYTHON'
import collections, html.parser, sys
tags, labels, text = collections.Counter(), collections.Counter(), []

class Reader(html.parser.HTMLParser):
    def handle_starttag(self, tag, attributes):
        tags[tag] += 1
        labels[dict(attributes).get("aria-label")] += 1
        assert not {"src", "href"} & set(dict(attributes)) and "nan" not in str(attributes).split("'"), attributes

    def handle_data(self, data):
        text.append(data)

Reader().feed(open("out").read())
assert not {"img", "b", "script"} & set(tags), tags
assert tags["tr"] == 3 and tags["circle"] == 4, tags
assert labels["The time of each configuration"] == 1, labels
for plot in "Where the processors' time went", "The heap over time", "Pauses over time":
    assert labels[plot] == 2, labels
for words in sys.argv[1], "<b>slow</b>", "Busy.main (<img x=y>:", "\ufffd":
    assert words in "".join(text), words
PYTHON
