; There is no BASIC: only the places where machine code hands back to it, and the few of its
; routines that machine code likes to borrow.

SYS_TOKEN = $9e

        org $a000
basic_cold_vector:
        .word basic_cold_start
basic_warm_vector:
        .word basic_warm_start

; Where BASIC would say READY.
        org $a474
ready:  jmp ready

        org $a480
        jmp ready
        jmp ready

; A packed program unpacks itself, calls these to start afresh, and jumps to run_program.
        org $a533
        rts                     ; would link the program's lines
        org $a659
        jmp rewind
        org $a68e
rewind: lda basic_start
        sec
        sbc #1
        sta basic_position
        lda basic_start+1
        sbc #0
        sta basic_position+1
        rts
        org $a871
        jmp rewind

; Obeys the first line, if it is a SYS and the program has just been rewound.
        org $a7ae
run_program:
        ldy #0
        lda (basic_position),y
        bne .done
        ldy #4                  ; past the link and the line number
.blank: iny
        lda (basic_position),y
        cmp #" "
        beq .blank
        cmp #SYS_TOKEN
        bne .done
        jsr read_number
        lda #<basic_cold_vector ; anything that is not a 0: the line has been run
        sta basic_position
        lda #>basic_cold_vector
        sta basic_position+1
        jsr .call
.done:  jmp ready
.call:  jmp (basic_number)

; Prints the text at Y:A, which ends with a 0.
        org $ab1e
print_text:
        sta basic_pointer
        sty basic_pointer+1
        ldy #0
.next:  lda (basic_pointer),y
        beq .done
        jsr CHROUT
        iny
        bne .next
.done:  rts

        org $aad7
print_return:
        lda #RETURN
        jmp CHROUT

        org $ab3f
print_space:
        lda #" "
        jmp CHROUT

        org $ab47
        jmp CHROUT

; Prints the number A:X in decimal.
        org $bdcd
print_number:
        jmp print_digits

        org $b9ea, "BASIC's helpers"
print_digits:
        stx basic_number
        sta basic_number+1
        lda #0
        pha                     ; marks the end of the digits, which come out last first
.digit: lda #0
        ldx #16
.bit:   asl basic_number
        rol basic_number+1
        rol
        cmp #10
        bcc .small
        sbc #10
        inc basic_number
.small: dex
        bne .bit
        ora #"0"
        pha
        lda basic_number
        ora basic_number+1
        bne .digit
        pla
.print: jsr CHROUT
        pla
        bne .print
        rts

; Reads the decimal number after place Y of the line into basic_number.
read_number:
        lda #0
        sta basic_number
        sta basic_number+1
.next:  iny
        lda (basic_position),y
        cmp #" "
        beq .next
        cmp #"("
        beq .next
        eor #"0"
        cmp #10
        bcs .done
        sta basic_number+2
        lda #0
        sta basic_number+3
        ldx #10                 ; digit + ten times the number so far
.add:   lda basic_number+2
        clc
        adc basic_number
        sta basic_number+2
        lda basic_number+3
        adc basic_number+1
        sta basic_number+3
        dex
        bne .add
        sta basic_number+1
        lda basic_number+2
        sta basic_number
        jmp .next
.done:  rts

; Where a program that SYS started comes back to.
        org $e147
        jmp ready

        org $e37b
basic_warm_start:
        jsr CLRCHN
        ldx #$fa
        txs
        cli
        jmp ready

        org $e38b
basic_error:
        jmp ready

        org $e394
basic_cold_start:
        jsr default_basic_vectors
        jsr default_basic_pointers
        jmp basic_warm_start

        org $e3bf
default_basic_pointers:
        lda #1
        sta basic_start
        lda memory_bottom+1
        sta basic_start+1
        lda memory_top
        sta basic_top
        lda memory_top+1
        sta basic_top+1
        rts

        org $e422
        rts                     ; would print the greeting

        org $e453
default_basic_vectors:
        ldx #3
.next:  lda .vectors,x
        sta basic_vectors,x
        dex
        bpl .next
        rts
.vectors:
        .word basic_error, $a483
