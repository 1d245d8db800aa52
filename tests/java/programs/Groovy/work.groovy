import groovy.json.JsonOutput
import groovy.transform.Canonical
import groovy.transform.Memoized

@Canonical class Point { int x, y }

trait Loud { String shout(String text) { text.toUpperCase() } }

@Memoized BigInteger fibonacci(int n) { n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2) }

Point.metaClass.plus = { other -> new Point(delegate.x + other.x, delegate.y + other.y) }
println((1..5000).collect { new Point(it, it % 7) }.sum())
println((new Point(1, 2) as Loud).shout("sold"))
println fibonacci(90)
println JsonOutput.toJson((1..20).groupBy { it % 3 })
println((1..30).sum { new GroovyShell().evaluate("(1..$it).inject { a, b -> a + b }") })
