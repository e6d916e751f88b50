package dev.ringfort.e2e.kubernetes;

import com.datastax.oss.driver.api.core.ConsistencyLevel;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What the database has said about each write. A sale that is in neither list may or may not exist. For any thread. */
final class Ledger {
    private final Map<Sale, ConsistencyLevel> acknowledged = new LinkedHashMap<>();
    private final List<Sale> refused = new ArrayList<>();
    private int sales;

    synchronized Sale newSale() {
        sales++;
        return new Sale(sales, "item " + sales);
    }

    synchronized void acknowledged(Sale sale, ConsistencyLevel level) {
        acknowledged.put(sale, level);
    }

    synchronized void refused(Sale sale) {
        refused.add(sale);
    }

    synchronized List<Sale> acknowledgedSales() {
        return List.copyOf(acknowledged.keySet());
    }

    synchronized List<Sale> acknowledgedAt(ConsistencyLevel level) {
        return acknowledged.keySet().stream()
                .filter(sale -> level.equals(acknowledged.get(sale)))
                .toList();
    }

    synchronized List<Sale> refusedSales() {
        return List.copyOf(refused);
    }
}
