# Spends three times as long in heavy() as in light().
import time


def spin(seconds):
    end = time.monotonic() + seconds
    while time.monotonic() < end:
        pass


def heavy():
    spin(0.9)


def light():
    spin(0.3)


heavy()
light()
