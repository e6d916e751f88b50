package dev.ringfort.core.type;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;

/** Writes and reads the pieces of a sort key, with every bit inverted where their order is to be reversed. */
final class Inverting {
    /** Follows a zero that is data; a second zero instead ends the run. */
    private static final int ESCAPED_ZERO = 0xff;

    private Inverting() {}

    private static long signBit(int width) {
        return 1L << (Byte.SIZE * width - 1);
    }

    record Writer(Encoder out, boolean inverted) {
        Writer invertedIf(boolean again) {
            return new Writer(out, inverted != again);
        }

        void u8(int value) {
            out.u8(inverted ? ~value : value);
        }

        void unsigned(long number, int width) {
            for (int shift = Byte.SIZE * (width - 1); shift >= 0; shift -= Byte.SIZE) {
                u8((int) (number >>> shift));
            }
        }

        void signed(long number, int width) {
            unsigned(number + signBit(width), width);
        }

        void raw(Bytes bytes) {
            for (int i = 0; i < bytes.length(); i++) {
                u8(bytes.get(i));
            }
        }

        /** A run of any length, which sorts before the longer runs that begin with it. */
        void terminated(Bytes bytes) {
            for (int i = 0; i < bytes.length(); i++) {
                byte next = bytes.get(i);
                u8(next);
                if (next == 0) {
                    u8(ESCAPED_ZERO);
                }
            }
            unsigned(0, 2);
        }
    }

    record Reader(Decoder in, boolean inverted) {
        Reader invertedIf(boolean again) {
            return new Reader(in, inverted != again);
        }

        int u8() {
            return inverted ? in.u8() ^ 0xff : in.u8();
        }

        long unsigned(int width) {
            long number = 0;
            for (int i = 0; i < width; i++) {
                number = number << Byte.SIZE | u8();
            }
            return number;
        }

        long signed(int width) {
            return unsigned(width) - signBit(width);
        }

        Bytes raw(int length) {
            Bytes stored = in.raw(length);
            if (!inverted) {
                return stored;
            }
            var out = new Encoder(length);
            new Writer(out, true).raw(stored);
            return out.toBytes();
        }

        Bytes terminated() {
            var out = new Encoder(Math.min(in.remaining(), 64));
            for (int next = u8(); next != 0 || u8() == ESCAPED_ZERO; next = u8()) {
                out.u8(next);
            }
            return out.toBytes();
        }
    }
}
