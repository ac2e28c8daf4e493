; The keyboard: from the matrix to PETSCII codes in a queue.

SHIFT = 1
COMMODORE = 2
CTRL = 4
NO_CODE = $ff
FIRST_REPEAT = 16               ; jiffies
NEXT_REPEAT = 4

        org $ea87
scan_keyboard:
        ldx #0
        stx modifiers
        stx CIA1+PORT_A         ; every column at once: mostly, nothing is held
        lda #NO_KEY
        sta this_key
        lda CIA1+PORT_B
        cmp #$ff
        beq .scanned
.column:
        lda column_masks,x
        sta CIA1+PORT_A
        txa
        asl
        asl
        asl
        tay                     ; the number of this column's first key
        lda CIA1+PORT_B
        eor #$ff
.row:   beq .next_column
        lsr
        bcc .next_row
        pha
        jsr note_key
        pla
.next_row:
        iny
        cmp #0
        jmp .row
.next_column:
        inx
        cpx #8
        bne .column
        jsr switch_case
        jsr type_key
.scanned:
        lda this_key
        sta last_key
        lda modifiers
        sta last_modifiers
        lda #$7f                ; programs expect to find RUN/STOP and SPACE at $dc01
        sta CIA1+PORT_A
        rts

; Key number Y is held. Of several ordinary keys, the last one counts.
note_key:
        lda plain_keys,y
        cmp #CTRL+1
        bcs .ordinary
        cmp #3                  ; RUN/STOP's code lies among the modifiers' bits
        beq .ordinary
        ora modifiers
        sta modifiers
        rts
.ordinary:
        sty this_key
        rts

switch_case:
        lda modifiers
        cmp #SHIFT|COMMODORE
        bne .done
        cmp last_modifiers
        beq .done
        bit case_locked
        bmi .done
        lda VIC_MEMORY
        eor #2
        sta VIC_MEMORY
.done:  rts

; Queues the held key's code if it is newly pressed, or due to repeat.
type_key:
        ldx modifiers
        lda table_offsets,x
        clc
        adc this_key
        tay
        lda plain_keys,y
        bcc .found
        lda plain_keys+256,y
.found: cmp #NO_CODE
        beq .done
        ldy this_key
        cpy last_key
        beq .held
        ldx #FIRST_REPEAT
        stx repeat_delay
        bne .queue
.held:  jsr is_repeat_due
        bcc .done
.queue: ldx #NEXT_REPEAT
        stx repeat_timer
        ldx keys_waiting
        cpx key_buffer_size
        bcs .done
        sta key_buffer,x
        inc keys_waiting
.done:  rts

        org $eb81
plain_keys:
        .byte DELETE, RETURN, 29, 136, 133, 134, 135, 17
        .byte "3WA4ZSE", SHIFT, "5RD6CFTX", "7YG8BHUV", "9IJ0MKON", "+PL-.:@,"
        .byte 92, "*;", 19, SHIFT, "=", 94, "/"
        .byte "1", 95, CTRL, "2 ", COMMODORE, "Q", 3, NO_CODE
shifted_keys:
        .byte 148, 141, 157, 140, 137, 138, 139, 145
        .petscii "#WA$ZSE", SHIFT, "%RD&CFTX", "'YG(BHUV", ")IJ0MKON"
        .petscii 219, "PL", 221, ">[", 186, "<"
        .petscii 169, 192, "]", 147, SHIFT, "=", 222, "?"
        .petscii "!", 95, CTRL, 34, 160, COMMODORE, "Q", 131, NO_CODE
commodore_keys:
        .byte 148, 141, 157, 140, 137, 138, 139, 145
        .byte 150, 179, 176, 151, 173, 174, 177, SHIFT
        .byte 152, 178, 172, 153, 188, 187, 163, 189
        .byte 154, 183, 165, 155, 191, 180, 184, 190
        .byte ")", 162, 181, "0", 167, 161, 185, 170
        .byte 166, 175, 182, 220, ">[", 164, "<"
        .byte 168, 223, "]", 147, SHIFT, "=", 222, "?"
        .byte 129, 95, CTRL, 149, 160, COMMODORE, 171, 131, NO_CODE

column_masks:
        .byte $fe, $fd, $fb, $f7, $ef, $df, $bf, $7f
; From plain_keys to the table for each sum of modifiers.
table_offsets:
        .byte 0, shifted_keys-plain_keys, commodore_keys-plain_keys, commodore_keys-plain_keys
        .fill 4, control_keys-plain_keys

        org $ec78
control_keys:
        .fill 8, NO_CODE
        .byte 28, 23, 1, 159, 26, 19, 5, NO_CODE
        .byte 156, 18, 4, 30, 3, 6, 20, 24
        .byte 31, 25, 7, 158, 2, 8, 21, 22
        .byte 18, 9, 10, 146, 13, 11, 15, 14
        .byte NO_CODE, 16, 12, NO_CODE, NO_CODE, 27, 0, NO_CODE
        .byte 28, NO_CODE, 29, NO_CODE, NO_CODE, 31, 30, NO_CODE
        .byte 144, 6, NO_CODE, 5, NO_CODE, NO_CODE, 17, NO_CODE, NO_CODE

; Takes the oldest code from the queue, into A. Call it with interrupts off; it turns them on.
        org $e5b4
take_key:
        lda key_buffer
        pha
        ldx #0
        dec keys_waiting
.shift: lda key_buffer+1,x
        sta key_buffer,x
        inx
        cpx keys_waiting
        bcc .shift
        cli
        clc
        pla
        rts

        org SPARE_RS232, "keyboard"
; Sets the carry if held key number Y should be typed again now. Keeps A.
is_repeat_due:
        bit repeat_mode
        bmi .repeats
        bvs .no
        ldx #3
.find:  pha
        tya
        cmp repeating_keys,x
        beq .listed
        pla
        dex
        bpl .find
.no:    clc
        rts
.listed:
        pla
.repeats:
        ldx repeat_delay
        beq .running
        dec repeat_delay
        bne .no
.running:
        dec repeat_timer
        bne .no
        inc repeat_timer        ; stay due until the program has taken the last one
        ldx keys_waiting
        bne .no
        sec
        rts

repeating_keys:
        .byte 0, 2, 7, 60       ; DEL, the two cursor keys, SPACE
