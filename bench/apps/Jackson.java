// Jackson binds records, beans and polymorphic types to JSON and back, and walks the tree model.
// jars: jackson-core jackson-databind jackson-annotations
// needs: libjackson2-databind-java
// timeout: 300
// bench: -Dbench.iterations=25
// modes:
// slow: default interpreted
import com.fasterxml.jackson.annotation.*;
import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.*;
import java.math.BigDecimal;
import java.util.*;
import java.util.zip.CRC32;

public class Jackson {
    enum Status { OPEN, PAID, SHIPPED }

    @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
    @JsonSubTypes({@JsonSubTypes.Type(value = Card.class, name = "card"), @JsonSubTypes.Type(value = Wire.class, name = "wire")})
    interface Payment {}

    record Card(String holder, int expiry) implements Payment {}

    record Wire(String account, double fee) implements Payment {}

    record Line(String sku, int quantity, BigDecimal price) {}

    @JsonPropertyOrder(alphabetic = true)
    static class Order {
        @JsonProperty private long id;
        public Payment payment;
        public List<Line> lines = new ArrayList<>();
        public Map<String, String> notes = new TreeMap<>();
        private Status status;

        public Status getStatus() { return status; }

        public void setStatus(Status status) { this.status = status; }
    }

    public static void main(String[] args) throws Exception {
        ObjectMapper mapper = new ObjectMapper();
        TypeReference<List<Order>> type = new TypeReference<>() {};
        List<Order> orders = orders(15_000);
        Bench.repeat(() -> {
            byte[] json = mapper.writerFor(type).writeValueAsBytes(orders);
            List<Order> copy = mapper.readValue(json, type);
            String pretty = mapper.writerFor(type).withDefaultPrettyPrinter().writeValueAsString(copy);
            long quantity = 0;
            for (JsonNode node : mapper.readTree(pretty).findValues("quantity")) {
                quantity += node.asInt();
            }
            CRC32 crc = new CRC32();
            crc.update(json);
            return json.length + " bytes, crc " + crc.getValue() + ", pretty " + pretty.hashCode() + ", quantity " + quantity
                    + "\n" + mapper.writeValueAsString(copy.get(123));
        });
    }

    static List<Order> orders(int count) {
        Random random = new Random(2);
        List<Order> orders = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            Order order = new Order();
            order.id = random.nextLong() >>> 16;
            order.status = Status.values()[random.nextInt(3)];
            order.payment = random.nextBoolean() ? new Card("Zoë " + i, 2030 + i % 5) : new Wire("DE" + i, random.nextDouble());
            order.notes.put("gift", "say \"hello\"\n" + random.nextInt(100));
            for (int n = random.nextInt(6); n >= 0; n--) {
                order.lines.add(new Line("sku-" + random.nextInt(5000), 1 + random.nextInt(9), BigDecimal.valueOf(random.nextInt(99_999), 2)));
            }
            orders.add(order);
        }
        return orders;
    }
}
