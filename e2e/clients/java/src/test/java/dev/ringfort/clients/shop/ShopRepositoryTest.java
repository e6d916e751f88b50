package dev.ringfort.clients.shop;

import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import java.math.BigDecimal;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.data.cassandra.core.CassandraOperations;
import org.springframework.data.cassandra.core.query.CassandraPageRequest;
import org.springframework.data.domain.Slice;

@SpringBootTest
class ShopRepositoryTest {
    private final Customer ada = new Customer(
            UUID.randomUUID(),
            "Ada",
            new Address("Main", 1),
            Set.of("new"),
            List.of(new Address("Quay", 2), new Address("Hill", 3)),
            Map.of("books", 7));
    private final Customer bo = new Customer(UUID.randomUUID(), "Bo", null, null, null, null);

    @Autowired
    CustomerRepository customers;

    @Autowired
    PurchaseRepository purchases;

    @Autowired
    CassandraOperations template;

    @BeforeAll
    static void createKeyspace() {
        try (CqlSession session = CqlSession.builder()
                .addContactPoint(new InetSocketAddress(System.getenv("CLIENTS_NETWORK") + ".1", 9042))
                .withLocalDatacenter("datacenter1")
                .build()) {
            session.execute(SimpleStatement.newInstance(
                            "CREATE KEYSPACE shop WITH replication = {'class': 'NetworkTopologyStrategy', 'datacenter1': 3}")
                    .setTimeout(Duration.ofSeconds(30)));
        }
    }

    @BeforeEach
    void fill() {
        customers.deleteAll();
        purchases.deleteAll();
        customers.saveAll(List.of(ada, bo));
        template.batchOps()
                .insert(IntStream.rangeClosed(1, 5)
                        .mapToObj(ShopRepositoryTest::purchase)
                        .toList())
                .execute();
    }

    @Test
    void anEntityWithUserTypesAndCollectionsComesBackAsItWasSaved() {
        assertThat(customers.findById(ada.id())).contains(ada);
        assertThat(customers.findAllById(List.of(ada.id(), bo.id()))).containsExactlyInAnyOrder(ada, bo);
    }

    @Test
    void deletedEntitiesAreGone() {
        customers.deleteById(ada.id());
        assertThat(customers.existsById(ada.id())).isFalse();
        assertThat(customers.count()).isEqualTo(1);

        customers.deleteAll();
        assertThat(customers.findAll()).isEmpty();
    }

    @Test
    void anElementAddedToASetIsFoundByAFilter() {
        customers.addTags(bo.id(), Set.of("loyal"));

        assertThat(customers.findByTagsContaining("loyal"))
                .extracting(Customer::name)
                .containsExactly("Bo");
    }

    @Test
    void slicesFollowEachOtherInClusteringOrder() {
        Slice<Purchase> first = purchases.findByBuyer("ada", CassandraPageRequest.first(3));
        Slice<Purchase> second = purchases.findByBuyer("ada", first.nextPageable());

        assertThat(first).containsExactly(purchase(5), purchase(4), purchase(3));
        assertThat(second).containsExactly(purchase(2), purchase(1));
        assertThat(second.hasNext()).isFalse();
    }

    @Test
    void derivedQueriesReadAndDeleteRanges() {
        assertThat(purchases.findTop2ByBuyerAndPlacedAfterOrderByPlacedAsc(
                        "ada", purchase(1).placed()))
                .containsExactly(purchase(2), purchase(3));

        purchases.deleteByBuyerAndPlacedBefore("ada", purchase(4).placed());

        assertThat(purchases.countByBuyer("ada")).isEqualTo(2);
        assertThat(purchases.spentBy("ada")).isEqualByComparingTo("0.9");
    }

    private static Purchase purchase(int number) {
        return new Purchase("ada", Instant.ofEpochSecond(number), BigDecimal.valueOf(number, 1));
    }
}
