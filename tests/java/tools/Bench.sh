# kiln-bench passes arguments on unchanged, reports in text and JSON, and names the configuration that misbehaves.
# stock: no
# javac:
source "$ROOT/tests/java/support/tools.sh"
documents_its_options kiln-bench
over_this_release kiln-bench

printf 'five\n' > input
awkward=('two words' '$(touch injected)' '' '--runs' '"</script>' -- -Xmx1k)
ends 0 kiln-bench -n 2 --input input --json runs.json --jvm "stock='$STOCK_HOME' -Xshare:auto" -- -Xmn4m -Dact=churn Subject "${awkward[@]}"
diff arguments <(printf '%s\n' "${awkward[@]}")
grep -E '^Configuration +Time +Speed-up' out
grep -E '^interpreter +[0-9.]+ s +baseline .* MB +[1-9]' out
python3 - "${awkward[@]}" <<'PYTHON'
import json, sys
report = json.load(open("runs.json"))
assert report["arguments"][3:] == sys.argv[1:]
assert [each["name"] for each in report["configurations"]] == ["interpreter", "quick", "full", "stock"]
for each in report["configurations"]:
    assert len(each["runs"]) == 2
    for run in each["runs"]:
        assert run["seconds"] > 0 and run["peak_memory_mb"] > 5 and run["pause_count"] >= 5, run
        assert 0 < run["longest_pause_ms"] <= run["pause_total_ms"], run
        assert (run["compile_ms"] is None) == (each["name"] == "stock"), run
PYTHON

# A configuration's flags override the user's, even those in an argument file.
printf '# options\r\n-Dact=fail\r\n' > options
ends 0 kiln-bench -n 2 -c calm=-Dact= -- @options Subject
echo 'Subject first' >> options
ends 0 kiln-bench -n 2 -c calm=-Dunused= --status 1 -- @options second
diff arguments <(printf '%s\n' first second)

ends 1 kiln-bench -c broken=-Dact=fail -c full -- Subject
grep "under 'broken' the program exited with status 1" err
grep 'IllegalStateException: planted' err
ends 1 kiln-bench -c odd=-Dact=differ -c full -- Subject
grep "under 'odd' the program printed something else .* 'full'. Line 2" err
grep 'is:  one more .*line' err
[[ $(< err) != *$'\e'* ]]
ends 0 kiln-bench -n 2 --ignore-output -c odd=-Dact=differ -c full -- Subject

ends 1 kiln-bench --timeout 0.2 -c stuck=-Dact=hang -- Subject
grep "under 'stuck' the program had not finished" err
rm -f draft processes
interrupt_when '[[ -e processes ]]' kiln-bench -c stuck=-Dact=hang -- Subject
for process in $(< processes); do [[ ! -e /proc/$process ]]; done
interrupt_when 'grep -q "Round 3" err' kiln-bench -n 1000 -c full -- Subject
grep '^full .* baseline' out

# A reader that has quit costs no report.
exec {unread}> >(:)
wait $!
env --default-signal=PIPE kiln-bench -n 2 -c full --json kept.json -- Subject >&"$unread" || true
[[ -s kept.json && -z $(ls tmp) ]]

refuses() { ends 2 kiln-bench "${@:2}" && grep -F -- "$1" err; }
refuses 'after --' Subject
refuses 'go after --' -cp . Subject --bad
refuses 'lacks a name' --config=-Xmx1g -- Subject
refuses 'two configurations' -c full -c full -- Subject
refuses 'at least 2' -n 1 -- Subject
refuses 'no program' --jvm missing/java -- Subject
refuses 'cannot write missing/page.html' --html missing/page.html -- Subject
refuses 'need the name of a file' --json '' -- Subject
refuses '--json and --html both name' --json report --html ./report -- Subject
refuses '--json and --input both name' --json input --input input -- Subject
refuses 'missing is none' --input missing -- Subject

# --warm trains a cache first, and a saved report keeps its size.
ends 0 kiln-bench -n 2 --warm --json warm.json -- Subject
grep -E '^cold +[0-9.]+ s +baseline' out
grep -E '^warm +[0-9.]+ s' out
ends 0 kiln-bench --show warm.json
grep 'with an AOT cache of' out
ends 1 kiln-bench -n 2 --warm -c off=-Xshare:off -- Subject
grep "under 'off+cache' wrote no AOT cache" err
