package dev.ringfort.core.data;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A stream that is read once, by one thread at a time. */
public interface Cursor<T> {
    /** The next item, or null from the end on. */
    @Nullable
    T next();

    static <T> Cursor<T> empty() {
        return () -> null;
    }

    static <T> Cursor<T> over(Iterable<? extends T> items) {
        Iterator<? extends T> iterator = items.iterator();
        return () -> iterator.hasNext() ? iterator.next() : null;
    }

    /** The items of the cursor that {@code open} gives for each part in turn. A part is opened when it is reached. */
    static <P, T> Cursor<T> concat(List<P> parts, Function<P, Cursor<T>> open) {
        if (parts.size() == 1) {
            return open.apply(parts.getFirst());
        }
        Iterator<P> rest = parts.iterator();
        return new Cursor<T>() {
            private Cursor<T> current = empty();

            @Override
            public @Nullable T next() {
                T item = current.next();
                while (item == null && rest.hasNext()) {
                    current = open.apply(rest.next());
                    item = current.next();
                }
                return item;
            }
        };
    }

    default List<T> toList() {
        List<T> items = new ArrayList<>();
        for (T item = next(); item != null; item = next()) {
            items.add(item);
        }
        return items;
    }
}
