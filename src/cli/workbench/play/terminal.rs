//! The terminal in raw mode: keys in, lines out, and all put back at the end.

use crossterm::event::{self, Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers};
use crossterm::style::{Color, Print, PrintStyledContent, Stylize};
use crossterm::terminal::{self, Clear, ClearType};
use crossterm::{cursor, execute, queue};
use daedal::wording::printable;
use daedal::{Control, Game, Ink, Key, Line, Style};
use std::io::{self, Write, stdout};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

/// How long a key is waited for, between looks at the files and at the search.
const POLL: Duration = Duration::from_millis(50);

/// Dropping it restores the terminal, and so does a panic.
pub(super) struct Terminal(());

impl Terminal {
    /// A signal that would end the process raises `interrupt`, so that play can end in good order.
    pub fn open(interrupt: Arc<AtomicBool>) -> io::Result<Self> {
        #[cfg(unix)]
        for signal in [signal_hook::consts::SIGTERM, signal_hook::consts::SIGQUIT] {
            signal_hook::flag::register(signal, Arc::clone(&interrupt))?;
        }
        drop(interrupt);
        let report = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            restore();
            report(panic);
        }));
        terminal::enable_raw_mode()?;
        let opened = Self(());
        execute!(
            stdout(),
            terminal::EnterAlternateScreen,
            terminal::DisableLineWrap,
            cursor::Hide
        )
        .map(|()| opened)
    }

    /// Columns and rows.
    pub fn size(&self) -> (usize, usize) {
        let size = terminal::size()
            .ok()
            .filter(|&(columns, rows)| columns > 0 && rows > 0);
        size.map_or((80, 24), |(columns, rows)| (columns.into(), rows.into()))
    }

    pub fn draw(&self, lines: &[Line], style: Style) -> io::Result<()> {
        let mut screen = Vec::new();
        for (row, line) in (0..).zip(lines) {
            queue!(
                screen,
                cursor::MoveTo(0, row),
                Clear(ClearType::CurrentLine)
            )?;
            for (text, ink) in line {
                let text = printable(text).replace(['\n', '\t'], " ");
                match (*ink, style) {
                    (Ink::Chosen, _) => queue!(screen, PrintStyledContent(text.reverse())),
                    (Ink::Plain, _) | (_, Style::Plain) => queue!(screen, Print(text)),
                    (Ink::Strong, _) => queue!(screen, PrintStyledContent(text.bold())),
                    (Ink::Faint, _) => queue!(screen, PrintStyledContent(text.dim())),
                    (Ink::Good, _) => queue!(screen, PrintStyledContent(text.green())),
                    (Ink::Bad, _) => queue!(screen, PrintStyledContent(text.red())),
                    (Ink::Tint(tint), _) => {
                        queue!(
                            screen,
                            PrintStyledContent(text.with(Color::AnsiValue(tint)).bold())
                        )
                    }
                }?;
            }
        }
        queue!(screen, Clear(ClearType::FromCursorDown))?;
        stdout().write_all(&screen).and_then(|()| stdout().flush())
    }

    /// Runs work that may print reports, on a cleared screen.
    pub fn as_console<T>(&self, work: impl FnOnce() -> T) -> io::Result<T> {
        execute!(stdout(), Clear(ClearType::All), cursor::MoveTo(0, 0))?;
        terminal::disable_raw_mode()?;
        let result = work();
        terminal::enable_raw_mode().map(|()| result)
    }

    /// What the player does next, if that is soon.
    pub fn input(&self, game: Option<&Game>) -> io::Result<Option<Command>> {
        Ok(match event::poll(POLL)?.then(event::read).transpose()? {
            Some(Event::Key(key)) if key.kind != KeyEventKind::Release => meaning(key, game),
            Some(Event::Resize(..)) => Some(Command::Redraw),
            _ => None,
        })
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        restore();
    }
}

fn restore() {
    // If the terminal has gone, there is nothing to put back.
    let _ = execute!(
        stdout(),
        cursor::Show,
        terminal::EnableLineWrap,
        terminal::LeaveAlternateScreen
    );
    let _ = terminal::disable_raw_mode();
}

/// What the player asks for.
#[derive(Clone, Copy)]
pub(super) enum Command {
    Play(Control),
    NextLevel,
    PreviousLevel,
    Redraw,
    Quit,
}

impl Command {
    /// What a typed character means. A key that the game has a use for is the game's.
    pub fn typed(character: char, game: Option<&Game>) -> Option<Self> {
        let key = Key::Character(character);
        Some(match character {
            _ if game.is_some_and(|game| game.uses(key)) => Self::Play(Control::Press(key)),
            'u' | 'z' => Self::Play(Control::Undo),
            'r' => Self::Play(Control::Restart),
            'h' => Self::Play(Control::Hint),
            't' => Self::Play(Control::Trace),
            'n' => Self::NextLevel,
            'p' => Self::PreviousLevel,
            'q' => Self::Quit,
            digit => Self::Play(Control::Digit(digit.to_digit(10)? as u8)),
        })
    }
}

fn meaning(key: KeyEvent, game: Option<&Game>) -> Option<Command> {
    if key.modifiers.contains(KeyModifiers::CONTROL) {
        return Some(match key.code {
            KeyCode::Char('c' | 'd') => Command::Quit,
            KeyCode::Char('n') => Command::NextLevel,
            KeyCode::Char('p') => Command::PreviousLevel,
            _ => Command::Redraw,
        });
    }
    Some(Command::Play(match key.code {
        KeyCode::Up => Control::Press(Key::Up),
        KeyCode::Down => Control::Press(Key::Down),
        KeyCode::Right => Control::Press(Key::Right),
        KeyCode::Left => Control::Press(Key::Left),
        KeyCode::Enter => Control::Press(Key::Enter),
        KeyCode::Tab => Control::NextPiece,
        KeyCode::BackTab => Control::PreviousPiece,
        KeyCode::PageDown => Control::NextPage,
        KeyCode::PageUp => Control::PreviousPage,
        KeyCode::Backspace => Control::Undo,
        KeyCode::Home => Control::Restart,
        KeyCode::F(1) => Control::Hint,
        KeyCode::F(2) => Control::Trace,
        KeyCode::Esc => return Some(Command::Quit),
        KeyCode::Char(character) => return Command::typed(character, game),
        _ => return None,
    }))
}
