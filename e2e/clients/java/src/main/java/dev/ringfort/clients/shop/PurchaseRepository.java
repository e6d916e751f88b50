package dev.ringfort.clients.shop;

import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import org.springframework.data.cassandra.repository.MapIdCassandraRepository;
import org.springframework.data.cassandra.repository.Query;
import org.springframework.data.domain.Pageable;
import org.springframework.data.domain.Slice;

interface PurchaseRepository extends MapIdCassandraRepository<Purchase> {
    Slice<Purchase> findByBuyer(String buyer, Pageable page);

    List<Purchase> findTop2ByBuyerAndPlacedAfterOrderByPlacedAsc(String buyer, Instant after);

    void deleteByBuyerAndPlacedBefore(String buyer, Instant before);

    long countByBuyer(String buyer);

    @Query("SELECT sum(total) FROM purchase WHERE buyer = ?0")
    BigDecimal spentBy(String buyer);
}
