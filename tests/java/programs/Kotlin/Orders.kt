sealed class Expression
data class Number(val value: Int) : Expression()
data class Sum(val left: Expression, val right: Expression) : Expression()

fun evaluate(e: Expression): Int = when (e) {
    is Number -> e.value
    is Sum -> evaluate(e.left) + evaluate(e.right)
}

data class Order(val customer: String, val amount: Int)

inline fun <reified T> List<Any>.countOf() = count { it is T }

val primes by lazy {
    sequence {
        for (n in 2..10000) if ((2 until n).none { n % it == 0 }) yield(n)
    }
}

fun main() {
    println(evaluate((1..100).map<Int, Expression> { Number(it) }.reduce(::Sum)))
    val orders = List(1000) { Order("c${it % 4}", it * 31 % 100) }
    println(orders.groupBy { it.customer }.mapValues { (_, own) -> own.sumBy { it.amount } })
    println(listOf(1, "a", 2.0, "b").countOf<String>())
    println(primes.drop(200).first())
}
