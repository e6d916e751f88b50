package dev.ringfort.cql.engine;

import dev.ringfort.core.bytes.Bytes;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.random.RandomGenerator;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Makes small random changes to statements and bytes, most of which leave enough intact to get far into the engine. */
final class Damage {
    private static final Pattern WORD = Pattern.compile("'[^']*'|\\d+\\.\\d+|\\w+|[<>]=|\\.\\.|\\S");
    private static final Pattern VALUE = Pattern.compile("'.*|\\d.*|\\?|true|null");
    private static final Pattern NAME = Pattern.compile("[a-z_]+");
    private static final Pattern PIECE_OF_TEXT = Pattern.compile("\"[^\"]*\"|[\\w.]+|.");
    private static final int[] EDGES = {0, 1, -1, -2, 0xffff, Integer.MAX_VALUE, Integer.MIN_VALUE};

    private static final List<String> ODD_VALUES = List.of("""
            ? :a null () [] {} [null] {null} {1:null} (null,null) [[]] {a:1} {zip:null} [1,2,3] [0,0,0] (1,2,3,4)
            0 -1 -0.0 127 -128 65536 2147483647 -2147483648 9223372036854775807 -9223372036854775808
            99999999999999999999999 1e999999999 1e-999999999 1e99999999999 1e308 NaN -Infinity true 0x 0x00 0xffffffff
            '' 'é' '{}' 'null' '[null]' '-5877641-06-23' '9999999-01-01' '24:00:00' 0s -1mo 178956970y 1ns P1Y2M
            00000000-0000-1000-8000-000000000000 ffffffff-ffff-4fff-ffff-ffffffffffff now() token(k) count(*)
            blob_as_int(0x) blob_as_decimal(0x7fffffff01) blob_as_timeuuid(0x) from_json(?) from_json('1') (int)? (text)null
            """.split("\\s+", 0));

    private static final List<String> ODD_JSON = List.of(
            "null",
            "[]",
            "{}",
            "[null]",
            "\"\"",
            "1e999999999",
            "\"1e999999999\"",
            "-1",
            "1.5",
            "true",
            "\"\\ud800\"",
            "99999999999999999999",
            "\"[1]\"",
            "\"NaN\"");

    private final RandomGenerator random;
    private final List<String> donors;

    Damage(RandomGenerator random, List<String> donors) {
        this.random = random;
        this.donors = donors;
    }

    String statement(String valid) {
        List<String> words = split(WORD, valid);
        do {
            change(words);
        } while (random.nextInt(3) == 0 && !words.isEmpty());
        return String.join(" ", words);
    }

    Bytes bytes(Bytes sound) {
        byte[] bytes = sound.toArray();
        if (bytes.length < Integer.BYTES || random.nextInt(3) == 0) {
            return Bytes.wrap(Arrays.copyOf(bytes, random.nextInt(bytes.length + 5)));
        }
        if (random.nextBoolean()) {
            bytes[random.nextInt(bytes.length)] ^= (byte) (1 << random.nextInt(Byte.SIZE));
        } else {
            ByteBuffer.wrap(bytes)
                    .putInt(random.nextInt(bytes.length - Integer.BYTES + 1), EDGES[random.nextInt(EDGES.length)]);
        }
        return Bytes.wrap(bytes);
    }

    private void change(List<String> words) {
        List<String> donor = split(WORD, any(donors));
        int at = random.nextInt(words.size());
        switch (random.nextInt(12)) {
            case 0 -> words.remove(at);
            case 1 -> Collections.swap(words, at, random.nextInt(words.size()));
            case 2 -> words.set(at, any(donor));
            case 3 -> {
                int from = random.nextInt(donor.size());
                words.addAll(at, donor.subList(from, Math.min(donor.size(), from + random.nextInt(1, 8))));
            }
            case 4, 5, 6 -> words.set(placeOf(VALUE, words), any(ODD_VALUES));
            case 7 -> words.set(placeOf(NAME, words), any(ODD_VALUES));
            case 8 -> {
                int place = placeOf(VALUE, words);
                List<String> pieces = split(PIECE_OF_TEXT, words.get(place));
                pieces.set(random.nextInt(pieces.size()), any(ODD_JSON));
                words.set(place, String.join("", pieces));
            }
            default -> {
                List<String> source = random.nextInt(3) == 0 ? donor : words;
                words.set(placeOf(NAME, words), source.get(placeOf(NAME, source)));
            }
        }
    }

    /** A random word of that kind, or any word if there is none. */
    private int placeOf(Pattern kind, List<String> words) {
        List<Integer> places = IntStream.range(0, words.size())
                .filter(i -> kind.matcher(words.get(i)).matches())
                .boxed()
                .toList();
        return places.isEmpty() ? random.nextInt(words.size()) : any(places);
    }

    private <T> T any(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private static List<String> split(Pattern word, String text) {
        return word.matcher(text).results().map(MatchResult::group).collect(Collectors.toCollection(ArrayList::new));
    }
}
