package dev.ringfort.core.view;

import dev.ringfort.core.schema.Keys;
import dev.ringfort.core.schema.Table;

/** A write would give a view a key that no table can have. Nothing was applied. */
public final class KeyTooLongException extends RuntimeException {
    KeyTooLongException(Table view) {
        super(
                "The row's key in the materialized view %s would have more than the %d bytes that a key may have."
                        .formatted(view.qualifiedName(), Keys.LONGEST),
                null,
                false,
                false);
    }
}
