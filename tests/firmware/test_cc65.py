"""A C program built with cc65 prints, and reads keys and the joystick."""

import shutil
import subprocess

import pytest

import c64
from tests.firmware.test_kernal import rows, tap

SOURCE = r"""
#include <c64.h>
#include <conio.h>
#include <joystick.h>
#include <stdio.h>
#include <time.h>

unsigned char finished;

int main(void) {
    char name[20];
    unsigned char key, width, height;

    clrscr();
    screensize(&width, &height);
    printf("screen %d by %d\n", width, height);
    cursor(1);
    key = cgetc();
    cprintf("key %c\r\n", key);
    printf("name? ");
    fgets(name, sizeof name, stdin);
    printf("hello %s", name);
    joy_install(joy_static_stddrv);
    while (!JOY_BTN_1(joy_read(JOY_2))) {}
    printf("%s\n", JOY_LEFT(joy_read(JOY_2)) ? "left" : "not left");
    printf("%s\n", fopen("data", "r") ? "a drive" : "no drive");
    cputsxy(30, 7, clock() > 0 ? "later" : "stopped");
    finished = 1;
    return 0;
}
"""


@pytest.mark.skipif(shutil.which("cl65") is None, reason="cc65 is not installed")
def test_console_stdio_and_joystick(tmp_path):
    (tmp_path / "talk.c").write_text(SOURCE)
    command = ["cl65", "-t", "c64", "-O", "-g", "-Ln", "talk.lbl", "-o", "talk.prg", "talk.c"]
    subprocess.run(command, cwd=tmp_path, check=True)
    program = c64.build(tmp_path / "talk.prg")
    machine = c64.Machine(program)
    machine.run_frames(20)
    for key in ("Q", "A", "D", "X", "DEL", "A", "RETURN"):
        tap(machine, key)
    machine.joystick(left=True, fire=True)
    machine.run_until_idle(max_cycles=1_000_000)
    assert rows(machine) == [
        "screen 40 by 25", "key q", "name? ada", "hello ada", "left", "no drive", "", " " * 30 + "later",
    ]  # fmt: skip
    assert machine.read(program.symbols["_finished"].address, 1) == b"\1"
