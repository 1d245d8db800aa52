object Queens extends App {
  case class Queen(row: Int, column: Int) {
    def attacks(other: Queen) = column == other.column || (row - other.row).abs == (column - other.column).abs
  }

  def place(size: Int, row: Int): Stream[List[Queen]] =
    if (row == 0) Stream(Nil)
    else for {
      others <- place(size, row - 1)
      queen <- (1 to size).map(Queen(row, _)) if !others.exists(queen.attacks)
    } yield queen :: others

  println(place(8, 8).head)
  println((4 to 8).par.map(size => place(size, size).size).toList)
}
