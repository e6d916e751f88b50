package dev.ringfort.e2e.load;

import java.nio.ByteBuffer;

/** The type and size of a column's values. */
sealed interface Field {
    String cqlType();

    /** Appends the value that follows from the seed, behind its length. */
    default void put(long seed, ByteBuffer out) {
        int start = out.putInt(0).position();
        fill(seed, out);
        out.putInt(start - Integer.BYTES, out.position() - start);
    }

    void fill(long seed, ByteBuffer out);

    /** The seed itself, so different seeds give different values. */
    record Bigint() implements Field {
        @Override
        public String cqlType() {
            return "bigint";
        }

        @Override
        public void fill(long seed, ByteBuffer out) {
            out.putLong(seed);
        }
    }

    /** Incompressible. */
    record Blob(int bytes) implements Field {
        @Override
        public String cqlType() {
            return "blob";
        }

        @Override
        public void fill(long seed, ByteBuffer out) {
            fillWith(seed, bytes, -1, 0, out);
        }
    }

    /** Of 32 different characters. */
    record Text(int characters) implements Field {
        @Override
        public String cqlType() {
            return "text";
        }

        @Override
        public void fill(long seed, ByteBuffer out) {
            fillWith(seed, characters, 0x1f1f_1f1f_1f1f_1f1fL, 0x4040_4040_4040_4040L, out);
        }
    }

    /** Its keys count from zero, so they are read in the order in which they were written. */
    record MapTo(Field value, int entries) implements Field {
        @Override
        public String cqlType() {
            return "map<bigint, " + value.cqlType() + ">";
        }

        @Override
        public void fill(long seed, ByteBuffer out) {
            out.putInt(entries);
            for (int key = 0; key < entries; key++) {
                out.putInt(Long.BYTES).putLong(key);
                value.put(noise(seed) + key, out);
            }
        }
    }

    record ListOf(Field element, int elements) implements Field {
        @Override
        public String cqlType() {
            return "list<" + element.cqlType() + ">";
        }

        @Override
        public void fill(long seed, ByteBuffer out) {
            out.putInt(elements);
            for (int index = 0; index < elements; index++) {
                element.put(noise(seed) + index, out);
            }
        }
    }

    static long noise(long seed) {
        long bits = (seed ^ seed >>> 29 ^ 0x5851_f42d_4c95_7f2dL) * 0x9e37_79b9_7f4a_7c15L;
        bits = (bits ^ bits >>> 32) * 0x9e37_79b9_7f4a_7c15L;
        return bits ^ bits >>> 32;
    }

    /** It writes whole words, so the buffer needs seven bytes to spare. */
    private static void fillWith(long seed, int bytes, long keptBits, long setBits, ByteBuffer out) {
        int end = out.position() + bytes;
        for (long word = noise(seed); out.position() < end; word++) {
            out.putLong((noise(word) & keptBits) | setBits);
        }
        out.position(end);
    }
}
