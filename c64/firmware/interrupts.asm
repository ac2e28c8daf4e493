; The interrupt paths, and the clock that the timer interrupt keeps.

BREAK_FLAG = $10
STRAYED = $12                   ; a jam other than the $02 of missing code, for the machine to explain
BLINK_JIFFIES = 20
JIFFIES_A_DAY = 24*60*60*60

; Handlers count on finding A, X and Y on the stack in this order, 29 cycles after the CPU came here.
        org $ff48
irq_entry:
        pha
        txa
        pha
        tya
        pha
        tsx
        lda stack+4,x           ; the status that the CPU pushed
        and #BREAK_FLAG
        beq .irq
        jmp (brk_vector)
.irq:   jmp (irq_vector)

; A program's handler ends by jumping to whichever of these five does as much as it wants.
        org $ea31
default_irq:
        jsr tick_clock
irq_without_clock:
        lda cursor_hidden
        bne irq_keyboard
        dec blink_timer
        bne irq_keyboard
        lda #BLINK_JIFFIES
        sta blink_timer
        jsr blink
        jmp irq_keyboard

        org $ea61
        jmp irq_keyboard

        org $ea7b
irq_keyboard:
        jsr scan_keyboard
irq_acknowledge:
        lda CIA1+INTERRUPTS
irq_return:
        pla
        tay
        pla
        tax
        pla
        rti

        org $fe43
nmi_entry:
        sei
        jmp (nmi_vector)
default_nmi:
        pha
        txa
        pha
        tya
        pha
        lda #$7f
        sta CIA2+INTERRUPTS
        bit CIA2+INTERRUPTS
        bmi nmi_return          ; CIA 2 asked for it, not the RESTORE key
        jsr read_stop_column
        jsr STOP
        bne nmi_return
        jmp abandon

; A BRK past the program's end, or in the zero page or stack, means that the CPU has strayed.
; Programs also jump here to give up, so first look for the A and X that irq_entry leaves.
        org $fe66
default_brk:
        cmp #BREAK_FLAG
        bne abandon
        txa
        tsx
        pha
        txa
        cmp stack,x
        bne abandon
        lda stack+6,x
        cmp #>$0200
        bcc .strayed
        lda load_end            ; the CPU pushed the BRK's address plus 2
        clc
        adc #1
        tay
        lda load_end+1
        adc #0
        bcs abandon
        pha
        tya
        cmp stack+5,x
        pla
        sbc stack+6,x
        bcs abandon
.strayed:
        txs
        .byte STRAYED

abandon:
        jsr default_vectors
        jsr start_chips
        jsr reset_editor
        jmp (basic_warm_vector)

        org $febc
nmi_return:
        pla
        tay
        pla
        tax
        pla
        rti

        org $f69b
tick_clock:
        inc jiffies+2
        bne read_stop_column
        inc jiffies+1
        bne .day
        inc jiffies
.day:   lda jiffies+1           ; a day is a whole number of 256 jiffies
        cmp #>JIFFIES_A_DAY
        lda jiffies
        sbc #JIFFIES_A_DAY>>16
        bcc read_stop_column
        lda #0
        sta jiffies
        sta jiffies+1
        beq read_stop_column

        org $f6bc
read_stop_column:
        lda CIA1+PORT_B         ; the keyboard scan leaves that column selected
        sta stop_column
        rts

; The clock is in Y:X:A, with A the lowest byte.
        org $f6dd
read_clock:
        sei
        ldy jiffies
        ldx jiffies+1
        lda jiffies+2
set_clock:
        sei
        sty jiffies
        stx jiffies+1
        sta jiffies+2
        cli
        rts

; Sets Z if RUN/STOP is held.
test_stop_key:
        lda stop_column
        cmp #$7f
        bne .done
        jsr CLRCHN
        lda #0
        sta keys_waiting
.done:  rts

        org $eeb3
wait_a_millisecond:
        txa
        ldx #190
.wait:  dex
        bne .wait
        tax
        rts
