# Reads the log of a `cargo test` that has failed, and prints the names of the failed tests. It fails unless each of them
# shows error 1359, which Wine gives when it cannot start a process.

# The first "failures:" is followed by each failed test's output, and the last by their names.
/^---- [^ ]+ stdout ----$/ { test = $2 }
/^failures:$/ { test = ""; count = 0; is_listing = 1; next }
/\(os error 1359\)|Os [{] code: 1359,/ { unlucky[test] = 1 }
is_listing && /^    [^ ]+$/ { failed[++count] = $1; next }
{ is_listing = 0 }
/^test result: FAILED/ { has_ended = 1 }

END {
    if (!has_ended || count == 0) exit 1
    for (at = 1; at <= count; at++) {
        if (failed[at] in unlucky) {
            print failed[at]
        } else {
            print failed[at] " has failed, and not by error 1359" > "/dev/stderr"
            status = 1
        }
    }
    exit status
}
