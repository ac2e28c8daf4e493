; Counts in a subroutine, under the KERNAL's own interrupt, and then returns to it.
start:  ldx #200
again:  jsr bump        ; call
        dex             ; after
        bne again
        rts

bump:   pha
        jsr deeper
        pla
        rts

deeper: inc count       ; store
        ldy #30
wait:   dey
        bne wait
        rts

count:  .byte 0
