package dev.ringfort.cql.write;

import dev.ringfort.core.data.Clustering;
import dev.ringfort.cql.layout.Element;
import java.util.List;
import java.util.Map;

/** The lists of one partition as they were before a request, by the id of their column. Empty ones are left out. */
record PresentLists(Map<Integer, List<Element>> statics, Map<Clustering, Map<Integer, List<Element>>> rows) {
    /** For the statements that do not depend on them. */
    static final PresentLists UNREAD = new PresentLists(Map.of(), Map.of());

    Map<Integer, List<Element>> row(Clustering place) {
        return rows.getOrDefault(place, Map.of());
    }
}
