package dev.ringfort.core.data;

import java.util.ArrayList;
import java.util.List;

/**
 * One step through a partition. In a run of entries the places strictly advance in the direction of reading, and the
 * last boundary closes any range deletion.
 */
public sealed interface Entry permits Row, Boundary {
    Clustering place();

    /** The same run as a reader in the other direction meets it. */
    static List<Entry> mirror(List<Entry> run) {
        List<Entry> mirrored = new ArrayList<>(run.size());
        Deletion open = Deletion.NONE;
        for (Entry entry : run) {
            switch (entry) {
                case Row row -> mirrored.add(row);
                case Boundary boundary -> {
                    mirrored.add(new Boundary(boundary.place(), open));
                    open = boundary.deletion();
                }
            }
        }
        return mirrored.reversed();
    }
}
