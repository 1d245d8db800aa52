require 'digest'
require 'java'
require 'json'
require 'set'

Account = Struct.new(:name, :balance)
accounts = (1..2000).map { |i| Account.new("a#{i}", i * 7919 % 1009) }
puts JSON.generate(accounts.group_by { |a| a.balance % 5 }.transform_values { |group| group.sum(&:balance) })

def collatz(n)
  n == 1 ? 0 : 1 + collatz(n.even? ? n / 2 : 3 * n + 1)
end
puts (1..5000).max_by { |n| collatz(n) }

# Redefining a hot method invalidates its call sites.
class Counter
  def step
    1
  end
end
counter = Counter.new
total = 0
4.times do |round|
  20_000.times { total += counter.step }
  Counter.define_method(:step) { round + 2 }
end
puts total

squares = Enumerator.new { |out| (1..).each { |i| out << i * i } }
puts Array.new(50) { squares.next }.sum
puts Digest::SHA256.hexdigest((2**4000).to_s.gsub(/(\d)\1/) { $1 })
puts 4.times.map { |t| Thread.new { (1..10_000).to_set { |i| i * t % 97 }.size } }.map(&:value).inspect

def forever(n)
  forever(n + 1) + 1
end
begin
  forever(0)
rescue SystemStackError, java.lang.StackOverflowError
  puts 'too deep'
end

File.write('notes', 'abc')
File.chmod(0o640, 'notes')
puts File.stat('notes').mode.to_s(8), `echo from a child`
puts java.util.TreeMap.new('b' => 2, 'a' => 1).to_s
