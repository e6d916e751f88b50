package dev.ringfort.cql.write;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.cql.layout.Element;
import dev.ringfort.cql.layout.ListRun;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A list as the next operation of a statement finds it: what was read, merged with what the statement has done so far.
 * An element that is newer than the statement therefore stays as it is. For one thread.
 */
final class EditedList {
    private final List<Element> elements;
    private final long timestamp;

    EditedList(List<Element> read, long timestamp) {
        this.elements = new ArrayList<>(read);
        this.timestamp = timestamp;
    }

    int size() {
        return elements.size();
    }

    void insert(ListRun run, List<Bytes> values) {
        Element first = written(run.path(0), Bytes.EMPTY);
        int place = -1 - Collections.binarySearch(elements, first, Comparator.comparing(Element::key));
        elements.addAll(
                place,
                IntStream.range(0, values.size())
                        .mapToObj(i -> written(run.path(i), values.get(i)))
                        .toList());
    }

    /** Replaces an element, or with null deletes it, and gives its path. */
    Bytes set(int index, @Nullable Bytes value) {
        Element old = elements.get(index);
        if (yields(old)) {
            if (value == null) {
                elements.remove(index);
            } else if (old.timestamp() < timestamp || value.compareTo(old.value()) > 0) {
                elements.set(index, written(old.key(), value));
            }
        }
        return old.key();
    }

    /** Deletes the elements with these values, and gives their paths. */
    List<Bytes> remove(Set<Bytes> values) {
        List<Bytes> paths = elements.stream()
                .filter(element -> values.contains(element.value()))
                .map(Element::key)
                .toList();
        elements.removeIf(element -> yields(element) && values.contains(element.value()));
        return paths;
    }

    void erase() {
        elements.removeIf(this::yields);
    }

    private boolean yields(Element element) {
        return element.timestamp() <= timestamp;
    }

    private Element written(Bytes path, Bytes value) {
        return new Element(path, value, timestamp, 0);
    }
}
