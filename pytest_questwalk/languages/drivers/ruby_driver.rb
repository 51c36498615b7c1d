# Runs a page's Ruby cells in one binding. Between cells it stops itself, which gives the shell its prompt.
require "json"

module Questwalk
  FOLDER = __dir__

  def self.show(value) = value.nil? || p(value)

  def self.raised(error)
    raise error if error.instance_of?(NameError)

    puts "#{error.class}: #{error.message}"
  end

  # Follows what the shell did since the last cell, and keeps what the cells themselves changed.
  def self.follow_shell(folder)
    Dir.chdir(@folder = folder) unless folder == @folder
    now = File.binread("#{FOLDER}/environment").split("\0")
    @exported ||= now
    (@exported - now).each { |entry| ENV.delete(entry.partition("=").first) }
    (now - @exported).each { |entry| ENV.store(*entry.split("=", 2)) }
    @exported = now
  end

  def self.run(cell)
    follow_shell(cell["folder"])
    Gem.clear_paths if cell["code"].include?("require") # a gem may have been installed since
    # require_relative needs a file, and the cell has none.
    code = cell["code"].gsub(/\brequire_relative(\(| +)(["'])/, 'require\1\2./')
    value = TOPLEVEL_BINDING.eval(code, "<page>", cell["line"])
    puts "=> #{value.inspect}" if cell["echo"]
    0
  rescue SystemExit => stop
    stop.status
  rescue Exception => error
    first, *rest = (error.backtrace || []).reject { |place| place.include?(FOLDER) }
    warn "#{first}: #{error.message} (#{error.class})", rest.map { |place| "\tfrom #{place}" }
    error.is_a?(Interrupt) ? 130 : 1
  end

  def self.serve
    $stdout.sync = true
    $0 = "<page>"
    (0..).each do |count|
      cell = JSON.parse(File.read("#{FOLDER}/cell", encoding: "UTF-8"))
      STDERR.print "\e]7771;#{run(cell)};#{count.zero? ? 1 : 0}\a"
      exit! if cell["alone"]
      Process.kill("STOP", Process.pid)
    end
  end
end

Questwalk.serve
