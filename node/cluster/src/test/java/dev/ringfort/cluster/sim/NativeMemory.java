package dev.ringfort.cluster.sim;

import dev.ringfort.storage.store.Store;
import java.lang.reflect.Method;

/** Does for a dead process what the system would. Thousands of seeds share one JVM, and a killed store is never closed. */
public final class NativeMemory {
    private NativeMemory() {}

    public static void free(Store store) {
        try {
            Method free = Store.class.getDeclaredMethod("freeMemory");
            free.setAccessible(true);
            free.invoke(store);
        } catch (ReflectiveOperationException failure) {
            throw new LinkageError("the store's memory could not be freed", failure);
        }
    }
}
