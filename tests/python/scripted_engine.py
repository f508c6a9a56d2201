"""An engine that answers `go` with its arguments, a line each. A number is a pause, in seconds."""

import sys
import time

for command in sys.stdin:
    match command.split():
        case ["ugi"]:
            print("id\tname\tScripted\noption\tname\tMy Book\ttype\tcheck\nugiok", flush=True)
        case ["isready"]:
            print("readyok", flush=True)
        case ["query", question]:
            if question == "slow":
                time.sleep(0.5)
            print(f"response\t{question}", flush=True)
        case ["go", *_]:
            for line in sys.argv[1:]:
                if line[0].isdigit():
                    time.sleep(float(line))
                else:
                    print(line, flush=True)
        case ["quit"]:
            break
