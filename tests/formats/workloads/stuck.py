"""Brings its threads to a halt in known places, and prints "ready". With an argument, it then dumps them."""
import faulthandler
import sys
import threading
import time

held = threading.Lock()


def take():
    held.acquire()


def work():
    take()


def main():
    held.acquire()
    threads = [threading.Thread(target=work, name=name, daemon=True) for name in ("pool-1", 'say "hi"')]
    for thread in threads:
        thread.start()
    while any(sys._current_frames()[thread.ident].f_code.co_name != "take" for thread in threads):
        time.sleep(0.001)
    if sys.argv[1:]:
        faulthandler.dump_traceback()
    else:
        print("ready", flush=True)
        sys.stdin.read()


main()
