package dev.ringfort.e2e.differential;

import static java.util.stream.Collectors.joining;

import com.datastax.oss.protocol.internal.ProtocolConstants;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** What a server made of a statement. */
sealed interface Answer {
    /** Everything counts but the text of an error. */
    boolean agreesWith(Answer other);

    List<String> lines();

    record Refusal(int code, String message) implements Answer {
        @Override
        public boolean agreesWith(Answer other) {
            return other instanceof Refusal refusal && code == refusal.code && !isCrash();
        }

        boolean isCrash() {
            return code == ProtocolConstants.ErrorCode.SERVER_ERROR;
        }

        @Override
        public List<String> lines() {
            return List.of("error 0x%04x: %s".formatted(code, message));
        }
    }

    /**
     * A statement was carried out.
     *
     * @param markers those of a prepared statement
     * @param columns none, unless the statement is a query
     * @param rows of all pages together
     */
    record Result(List<Heading> markers, List<Heading> columns, List<List<ByteBuffer>> rows) implements Answer {
        @Override
        public boolean agreesWith(Answer other) {
            return other instanceof Result result
                    && markers.equals(result.markers)
                    && columns.equals(result.columns)
                    && (rows.equals(result.rows) || values().equals(result.values()));
        }

        @Override
        public List<String> lines() {
            List<String> lines = new ArrayList<>();
            if (!markers.isEmpty()) {
                lines.add(markers.stream().map(Heading::toString).collect(joining(" | ", "markers: ", "")));
            }
            lines.add(
                    columns.isEmpty()
                            ? "done"
                            : columns.stream().map(Heading::toString).collect(joining(" | ")));
            rows.forEach(row -> lines.add(IntStream.range(0, row.size())
                    .mapToObj(i -> columns.get(i).show(row.get(i)))
                    .collect(joining(" | "))));
            return lines;
        }

        private List<List<Object>> values() {
            return rows.stream()
                    .map(row -> IntStream.range(0, row.size())
                            .mapToObj(i -> Heading.takenApart(columns.get(i).type(), row.get(i)))
                            .toList())
                    .toList();
        }
    }
}
